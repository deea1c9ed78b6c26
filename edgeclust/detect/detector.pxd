cimport cython

from edgeclust.detect.bounds cimport Bound
from edgeclust.detect.feature cimport Feature
from edgeclust.detect.judge cimport Judge
from edgeclust.detect.silence cimport Silence

cdef const double DAY, LEAST_PATIENCE, LARGEST, STRAY_LEVEL
cdef const Py_ssize_t NO_COLUMN
cdef double INF, WEEK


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
    cdef bytes columns
    cdef str outcome
    cdef bint anomalous, stuck
    cdef double born, peak, noticed_at, accept_after

    @cython.locals(value=double, column=Py_ssize_t, feature=Feature)
    cpdef double observe(self, double time, double arrived, tuple names, list values, list out)
    @cython.locals(bound=Bound)
    cdef void _lay_out(self, tuple names, double time, list out)
    cdef object _column(self, name)
    @cython.locals(bound=Bound, value=double)
    cdef void _check_limits(self, list values, double score, double time, list out)
    @cython.locals(feature=Feature, held=bint)
    cdef void _follow_anomaly(self, double score, double time, list out)
    @cython.locals(full=double)
    cdef double _patience(self, double since)
