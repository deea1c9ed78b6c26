cimport cython

from edgeclust.timeline cimport Timeline

cdef const double AHEAD, BEHIND, HISTORY, CATCH_UP, FROZEN
cdef const int REMEMBERED
cdef double NAN, INF
cdef object EPOCH, UTC_EPOCH, from_iso

cpdef double unix_seconds(double count) noexcept


@cython.final
cdef class StampReader:
    cdef Timeline _timeline
    cdef str _last_text
    cdef double _seconds
    cdef bint _zoned

    @cython.locals(text=str)
    cpdef double read(self, object value, double arrival)
    cdef double _of_number(self, double count) noexcept
    @cython.locals(days=double, seconds=double, micros=double)
    cdef _note(self, object moment)
    cdef double _in_engine_time(self, double arrival)


@cython.final
cdef class Clock:
    cdef double _newest, _advanced, _behind_since, _forgotten
    cdef double _stamps[32]
    cdef double _fingerprints[32]
    cdef int _cursor
    cdef bint _was_right

    @cython.locals(index=int)
    cdef bint repeats(self, double stamp, double fingerprint, double arrival, double latest) noexcept
    cdef bint believes(self, double stamp, double arrival, double latest) noexcept
