cimport cython

from edgeclust.clustering.dgstream cimport DGStream
from edgeclust.detect.feature cimport Feature
from edgeclust.timeline cimport Timeline

cdef const double SLOT, CELL_HOURS, WEEKEND, SPREADS
cdef double INF, NAN, HOUR, DAY, KNOWN_AFTER


@cython.final
cdef class Rhythm:
    cdef readonly DGStream grid
    cdef Timeline timeline
    cdef public double slot, hour

    @cython.locals(is_weekend=bint)
    cdef follow(self, list features, double time)
    @cython.locals(feature=Feature)
    cdef void _learn(self, list features)
    @cython.locals(feature=Feature)
    cpdef void expect(self, list features) noexcept
    cdef void _span(self, Feature feature, Py_ssize_t axis, Py_ssize_t early, Py_ssize_t late) noexcept
    cdef Py_ssize_t _known_cell(self, double hour) noexcept
