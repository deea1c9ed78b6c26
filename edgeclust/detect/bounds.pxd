cimport cython

cdef const double CALM_READINGS, CALM_SECONDS, MOST_PATIENCE
cdef double INF


@cython.final
cdef class Bound:
    cdef public str name
    cdef readonly object limit
    cdef public Py_ssize_t place
    cdef double low, high
    cdef public double calm, crossed_at, patience, peak
    cdef public bint broken

    cdef bint changes(self, double value, double score, double time) noexcept
    cdef double _settled(self, double time) noexcept
