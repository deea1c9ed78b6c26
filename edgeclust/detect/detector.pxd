cimport cython

from edgeclust.detect.bounds cimport Bound
from edgeclust.detect.feature cimport Feature
from edgeclust.detect.judge cimport Judge
from edgeclust.detect.silence cimport Silence

cdef const double LEAST_PATIENCE, STRAY_LEVEL
cdef double INF, DAY, WEEK, LARGEST


@cython.final
cdef class Detector:
    cdef readonly bint alarm, warm
    cdef readonly long long readings, outliers
    cdef readonly double silent_at
    cdef readonly Py_ssize_t footprint
    cdef readonly Judge judge
    cdef object incidents, policy
    cdef Silence silence
    cdef tuple layout, bounds
    cdef dict known
    cdef str outcome
    cdef bint anomalous, stuck
    cdef double peak, noticed_at, accept_after

    cpdef double observe(self, double time, double arrived, tuple names, list values, list out) except? -1
    @cython.locals(bound=Bound)
    cdef void _lay_out(self, tuple names, double time, list out)
    @cython.locals(feature=Feature)
    cdef void _place_features(self, tuple names)
    @cython.locals(bound=Bound, value=double)
    cdef void _check_limits(self, list values, double score, double time, list out)
    @cython.locals(feature=Feature, held=bint)
    cdef void _follow_anomaly(self, double score, double time, list out)
    @cython.locals(full=double)
    cdef double _patience(self, double since)
