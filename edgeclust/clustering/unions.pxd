cimport cython


@cython.final
cdef class Unions:
    cdef int[::1] parents

    cdef Py_ssize_t root(self, Py_ssize_t node) noexcept
    cdef void join(self, Py_ssize_t node, Py_ssize_t other) noexcept
    cdef list groups(self, list members)
