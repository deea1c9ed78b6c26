cimport cython

from edgeclust.clustering.density cimport Density
from edgeclust.clustering.neighbours cimport Neighbours
from edgeclust.clustering.nodes cimport Nodes
from edgeclust.clustering.unions cimport Unions

cdef const double SHALLOWEST, SUMMIT_CHANCES
cdef double INF


@cython.final
cdef class Hills:
    cdef Density density
    cdef Unions unions
    cdef Py_ssize_t width
    cdef double contrast, fewest
    cdef double[::1] points, levels, balls, summits, heavier, wider
    cdef int[::1] stands, starts, ends, counts
    cdef list link_levels

    @cython.locals(node=Py_ssize_t, place=Py_ssize_t)
    cdef void _gather(self, Neighbours links, Py_ssize_t width)
    cpdef list find(self, Neighbours links, Py_ssize_t width)
    @cython.locals(link=Py_ssize_t, level=double)
    cdef void _descend(self)
    cdef bint _stands_above(self, Py_ssize_t hill, double level)
    cdef double _chance(self, Py_ssize_t hill) noexcept
    cdef double _height(self, Py_ssize_t hill) noexcept
    cdef double _proven_height(self, Py_ssize_t hill) noexcept
    cdef void _join(self, Py_ssize_t hill, Py_ssize_t other) noexcept
    cdef void _join_weak_borders(self)
    cdef void _add_border(self, dict borders, Py_ssize_t start, Py_ssize_t end, double weight, double levels)
    @cython.locals(one=Py_ssize_t, other=Py_ssize_t, depth=double)
    cdef double _margin(self, tuple pair, tuple border)
    cdef double _thinness(self, Py_ssize_t one, Py_ssize_t other) noexcept
