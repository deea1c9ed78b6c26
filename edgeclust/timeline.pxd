cimport cython

cdef const double QUARTER_HOUR


@cython.final
cdef class Timeline:
    cdef readonly object zone
    cdef public double skew
    cdef double _quarter_start, _utc_offset

    @cython.locals(wall=double)
    cpdef double local(self, double time)
