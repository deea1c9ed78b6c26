cimport cython

cdef const double GLITCH, LONGEST_GLITCH
cdef double NAN


@cython.final
cdef class Sieve:
    cdef public double anchor, reach, furthest, refused
    cdef public bint is_anchored

    cdef bint admits(self, double value) noexcept
