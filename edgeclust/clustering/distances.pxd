cimport cython

from edgeclust.clustering.nodes cimport Nodes


@cython.final
cdef class Metric:
    cdef readonly Nodes nodes
    cdef bint is_indexed, is_cosine
    cdef double power
    cdef double[::1] factors

    cpdef double between(self, Py_ssize_t node, Py_ssize_t other) noexcept
    cdef double _cosine(self, Py_ssize_t node, Py_ssize_t other) noexcept
