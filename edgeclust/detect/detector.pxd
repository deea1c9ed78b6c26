cimport cython

from edgeclust.detect.bounds cimport Bound
from edgeclust.detect.judge cimport Judge
from edgeclust.detect.silence cimport Silence

cdef long long WARM_UP


@cython.final
cdef class Detector:
    cdef readonly bint alarm, warm
    cdef readonly long long readings, outliers
    cdef readonly double silent_at
    cdef readonly Py_ssize_t footprint
    cdef object incidents, policy
    cdef Silence silence
    cdef Judge judge
    cdef tuple names, layout, bounds
    cdef bytes columns
    cdef long long calm, lasted
    cdef bint anomalous
    cdef double peak, sensitivity

    @cython.locals(value=double, bound=Bound)
    cpdef double observe(self, double time, double arrived, tuple names, list values, list out)
