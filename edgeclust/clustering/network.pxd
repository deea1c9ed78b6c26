cimport cython

from edgeclust.clustering.distances cimport Metric
from edgeclust.clustering.neighbours cimport Neighbours
from edgeclust.clustering.nodes cimport Nodes

cdef const double MOVED
cdef double INF


@cython.final
cdef class Network:
    cdef Metric metric
    cdef Neighbours links
    cdef int[::1] seen, found
    cdef int walks

    @cython.locals(now=int[::1], targets=int[::1], longest=double[::1], node=Py_ssize_t)
    cdef set _recall(self, earlier)
    @cython.locals(other=Py_ssize_t)
    cdef void _insert(self, Py_ssize_t node)
    @cython.locals(visited=int[::1], node=Py_ssize_t, changed=bint)
    cdef void _dissipate(self, list inserted)
    @cython.locals(changed=bint, place=Py_ssize_t)
    cdef bint _rewire(self, Py_ssize_t node) noexcept
    @cython.locals(count=Py_ssize_t, done=Py_ssize_t)
    cdef Py_ssize_t _walk(self, Py_ssize_t start, Py_ssize_t expanded, Py_ssize_t enough) noexcept
    @cython.locals(node=Py_ssize_t, place=Py_ssize_t)
    cdef Neighbours neighbourhoods(self, Py_ssize_t width)
    cpdef list edges(self)
    @cython.locals(places=int[::1], targets=int[::1], longest=double[::1], node=Py_ssize_t, place=Py_ssize_t)
    cdef object wiring(self)
