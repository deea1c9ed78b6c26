cimport cython

from edgeclust.detect.bands cimport Bands
from edgeclust.detect.views cimport View

cdef const double TINY, MOST_WANDER, YOUTH, FIRST_DAY, WANDERING_YOUTH, WANDERS_AT, EARLY_AT
cdef const double MODEL_SLACK, QUIETENING, SWING
cdef double DAY
cdef Py_ssize_t VALUE, DRIFT, TREND, NOISE, RELATION
cdef tuple VIEWS

@cython.locals(view=View, number=Py_ssize_t, is_modelled=bint)
cpdef void set_margins(Bands bands, double noise, double scale, double grain, double watched, double ease) noexcept
cdef double _over(double size, double middle) noexcept
