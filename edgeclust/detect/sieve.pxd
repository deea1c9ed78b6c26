cimport cython

cdef double NAN, GLITCH, LONGEST_GLITCH


@cython.final
cdef class Sieve:
    cdef public double anchor, reach, furthest, refused
    cdef public bint is_anchored

    cdef bint admits(self, double value) noexcept
