cimport cython

from edgeclust.detect.feature cimport Feature
from edgeclust.detect.rhythm cimport Rhythm
from edgeclust.detect.states cimport States
from edgeclust.detect.stillness cimport Stillness

cdef const double HIGHEST_SCORE, LEVEL_WEIGHT, CROWDING
cdef double INF, NAN, LARGEST


@cython.final
cdef class Judge:
    cdef object timeline
    cdef readonly list features
    cdef readonly Stillness stillness
    cdef readonly States states
    cdef readonly Rhythm rhythm
    cdef str algorithm
    cdef double sensitivity
    cdef readonly double level
    cdef readonly bint held, stuck, warm

    @cython.locals(feature=Feature)
    cdef void _share_sensitivity(self)
    @cython.locals(feature=Feature, judged=double, squares=double)
    cdef double assess(self, double time, list values) except? -1
    cdef void _after_block(self, Py_ssize_t column, Feature feature) noexcept
    @cython.locals(feature=Feature, present=Py_ssize_t, moved=bint, value=double)
    cdef inline _look(self, double time, list values)
    @cython.locals(feature=Feature)
    cdef void _freeze(self, double time) noexcept
