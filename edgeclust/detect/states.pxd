cimport cython

from edgeclust.clustering.base cimport Clusterer
from edgeclust.clustering.nodes cimport Nodes
from edgeclust.detect.feature cimport Feature
from edgeclust.detect.pace cimport block_share

cdef const double MATURITY, RADIUS, GROWTH, SHRINKAGE, WANDER_DISCOUNT, PASSING, DWELLING
cdef double INF, NAN
cdef Py_ssize_t VALUE


@cython.final
cdef class States:
    cdef readonly Clusterer model
    cdef Nodes nodes
    cdef public double heard, novel
    cdef public bint was_held, is_rehearsing

    cpdef void rescale(self, Py_ssize_t column, Feature feature) noexcept
    @cython.locals(feature=Feature, is_sound=bint)
    cpdef void locate(self, list features) noexcept
    cpdef double expected(self, Py_ssize_t column) noexcept
    @cython.locals(feature=Feature)
    cdef learn(self, list features, double time, bint is_warm, bint held)
    cdef inline _absorb(self, double blocks, bint measured)
    @cython.locals(feature=Feature, dwells=bint, column=Py_ssize_t)
    cdef bint _is_passing(self, list features) noexcept
    @cython.locals(least=double, most=double)
    cdef bint _is_past_all(self, Py_ssize_t column) noexcept
