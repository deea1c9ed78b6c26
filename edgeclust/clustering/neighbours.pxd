cimport cython

from edgeclust.clustering.nodes cimport Nodes

cdef double INF


@cython.final
cdef class Neighbours:
    cdef readonly Nodes nodes
    cdef readonly list members
    cdef Py_ssize_t width
    cdef int[::1] is_member, sizes, others
    cdef double[::1] distances

    cdef Py_ssize_t other(self, Py_ssize_t node, Py_ssize_t place) noexcept
    cdef double distance(self, Py_ssize_t node, Py_ssize_t place) noexcept
    cdef double limit(self, Py_ssize_t node) noexcept
    @cython.locals(place=Py_ssize_t)
    cdef bint has(self, Py_ssize_t node, Py_ssize_t other, Py_ssize_t among) noexcept
    @cython.locals(first=Py_ssize_t, at=Py_ssize_t)
    cdef bint offer(self, Py_ssize_t node, Py_ssize_t other, double distance) noexcept
    @cython.locals(above=Py_ssize_t, below=Py_ssize_t)
    cdef void search(self, Py_ssize_t node) noexcept
    cdef inline bint _try(self, Py_ssize_t node, Py_ssize_t rank) noexcept
