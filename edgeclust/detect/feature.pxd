cimport cython

from edgeclust.detect.bands cimport Bands
from edgeclust.detect.grain cimport grain_of
from edgeclust.detect.pace cimport block_share
from edgeclust.detect.stillness cimport Stillness
from edgeclust.detect.views cimport View

cdef double INF, NAN, TINY, WARM_UP, GLITCH
cdef double FAST_SHARE, SLOW_SHARE, NOISE_SHARE, RELATION_SHARE, DAILY_SHARE, GAP_SHARE
cdef double SCALE_MEMORY, LONGEST_MEMORY, YOUTH, WANDERING_YOUTH, WANDERS_AT, MODEL_SLACK, DAILY_SLACK
cdef double CALM_LEVEL, CALM_READINGS, BREAK_GAPS, BREAK_SECONDS, SETTLING_BLOCKS, COARSE
cdef Py_ssize_t VIEW_COUNT, VALUE, JUMP, FAST, SLOW, TREND, NOISE, RELATION, DAILY
cdef tuple VIEWS


@cython.final
@cython.no_gc
cdef class Feature:
    cdef public str name
    cdef readonly Bands bands
    cdef readonly Stillness stillness
    cdef readonly Py_ssize_t first, view
    cdef public double value, level, sensitivity, usual, usual_spread
    cdef public double readings, heard, gap, usual_gap, last, step, reach, grain
    cdef public double fast, slow, recent_noise, relation, daily, unbroken
    cdef public double mean, variance, noise, scale
    cdef public double progress, block_readings, block_noise, block_scale, settling
    cdef public double held_at, calm
    cdef public bint held

    cpdef bint is_warm(self) noexcept
    cdef bint look(self, double time) noexcept
    cdef void relate(self, double expected) noexcept
    cdef bint conclude(self, double time) noexcept
    cdef double deviations(self) noexcept
    cdef bint may_rest(self) noexcept
    cdef bint repeats_itself(self) noexcept
    @cython.locals(view=View, number=Py_ssize_t)
    cpdef void fit_margins(self) noexcept
    cdef bint _admits(self) noexcept
    cdef double _follow(self, double time) noexcept
    cdef inline double _near(self, double mean, double value) noexcept
    cdef double _daily(self) noexcept
    cdef inline void _see(self, Py_ssize_t view, double value) noexcept
    cdef void _wait_for_calm(self) noexcept
    cdef void _release(self) noexcept
    cdef bint _learn(self) noexcept
    cdef void _end_block(self) noexcept
