cimport cython

from edgeclust.clustering.density cimport Density
from edgeclust.clustering.nodes cimport Nodes

cdef const double MOAT_FROM, MOAT_TO


@cython.final
cdef class Stretch:
    cdef double points, mean, variance

    cdef void take(self, Stretch other) noexcept


@cython.final
cdef class Chasms:
    cdef Density density
    cdef Nodes nodes
    cdef double apart, fewest

    cpdef list part(self, list hills)
    cdef double _place(self, Py_ssize_t node, Py_ssize_t axis) noexcept
    cdef list _sides(self, list hill, Py_ssize_t axis, list cuts)
    @cython.locals(stretch=Stretch, low=Stretch, high=Stretch)
    cdef list _cuts(self, list hill, Py_ssize_t axis)
    @cython.locals(at=Py_ssize_t, node=Py_ssize_t, last=Stretch, stretch=Stretch)
    cdef list _stretches(self, list hill, Py_ssize_t axis)
    cdef bint _stand_apart(self, Stretch low, Stretch high) noexcept
    @cython.locals(node=Py_ssize_t, light=Stretch)
    cdef bint _has_moat(self, list hill, Py_ssize_t axis, Stretch low, Stretch high)
