cimport cython

from edgeclust.clustering.density cimport Density
from edgeclust.clustering.neighbours cimport Neighbours
from edgeclust.clustering.nodes cimport Nodes
from edgeclust.clustering.online cimport Online

cdef const double REACH
cdef double INF


cdef class Clusterer(Online):
    cdef public double stability
    cdef public tuple features

    cpdef recluster(self)
    cdef list _members(self)
    cdef list _group(self, list members)
    @cython.locals(density=Density, node=Py_ssize_t)
    cdef list _hills(self, Neighbours near, Neighbours links, Py_ssize_t width)
    cdef long long _patience(self)
    cdef void _refresh(self, long long patience)
    cdef long long _label(self) noexcept
    cdef double _score(self) noexcept
    cdef void _check_width(self, Py_ssize_t width)
    cdef void _name_features(self, x)
    cdef list _in_order(self, x)
    @cython.locals(values=list)
    cdef void _set_point(self, x)
    cdef void _learn_rows(self, const double[:, ::1] rows)
    cdef void _answer_rows(self, const double[:, ::1] rows, double[::1] answers, bint scores) noexcept
