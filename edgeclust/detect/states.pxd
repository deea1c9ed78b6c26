cimport cython

from edgeclust.clustering.base cimport Clusterer
from edgeclust.clustering.nodes cimport Nodes
from edgeclust.detect.feature cimport Feature
from edgeclust.detect.pace cimport block_share

cdef double INF, NAN, MATURITY, RADIUS, GROWTH, SHRINKAGE


@cython.final
cdef class States:
    cdef readonly Clusterer model
    cdef Nodes nodes
    cdef public double heard
    cdef public bint is_rehearsing

    cpdef void rescale(self, Py_ssize_t column, Feature feature) noexcept
    @cython.locals(feature=Feature)
    cdef void locate(self, list features) noexcept
    cpdef double expected(self, Py_ssize_t column) noexcept
    @cython.locals(feature=Feature, measured=bint, held=bint)
    cdef void learn(self, list features, double time, bint is_warm)
