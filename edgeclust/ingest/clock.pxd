cimport cython

from edgeclust.timeline cimport Timeline

cdef double NAN, INF, AHEAD, BEHIND, HISTORY, CATCH_UP, FROZEN
cdef object EPOCH, from_iso


@cython.final
cdef class StampReader:
    cdef Timeline _timeline

    cpdef double read(self, object value, double arrival)
    cdef double _of_number(self, double count) noexcept
    @cython.locals(local=double, utc=double)
    cdef double _of_date(self, object moment, double arrival)


@cython.final
cdef class Clock:
    cdef double _newest, _advanced, _behind_since
    cdef bint _was_right

    cdef bint has_passed(self, double stamp, double arrival) noexcept
    cdef bint believes(self, double stamp, double arrival, double latest) noexcept
