cimport cython

from edgeclust.detect.bands cimport Bands
from edgeclust.detect.grain cimport grain_of
from edgeclust.detect.margins cimport set_margins
from edgeclust.detect.pace cimport block_share
from edgeclust.detect.sieve cimport Sieve
from edgeclust.detect.stillness cimport Stillness

cdef double INF, NAN, TINY, WARM_UP
cdef double FAST_SHARE, SLOW_SHARE, NOISE_SHARE, RELATION_SHARE, DAILY_SHARE, GAP_SHARE
cdef double SCALE_MEMORY, LONGEST_MEMORY, FEW_MOVES, WARINESS, WARINESS_FADE, DAILY_SLACK
cdef double CALM_LEVEL, CALM_READINGS, CALM_BLOCKS, LINGER, BREAK_GAPS, BREAK_SECONDS, SETTLING_BLOCKS, COARSE
cdef Py_ssize_t VIEW_COUNT, VALUE, JUMP, FAST, SLOW, TREND, NOISE, RELATION, DAILY


@cython.final
@cython.no_gc
cdef class Feature:
    cdef public str name
    cdef readonly Bands bands
    cdef readonly Stillness stillness
    cdef readonly Sieve sieve
    cdef public Py_ssize_t first
    cdef readonly Py_ssize_t view
    cdef public double value, level, sensitivity, usual, usual_spread
    cdef public double readings, heard, gap, usual_gap, last, step, grain
    cdef public double fast, slow, recent_noise, misfit, relation, daily, unbroken, since_jump
    cdef public double mean, variance, noise, scale
    cdef public double progress, block_readings, block_noise, block_scale, waiting_scale, settling
    cdef public double held_at, calm, watched, wariness
    cdef public bint held, is_stale, is_astray

    cpdef bint is_warm(self) noexcept
    cdef bint look(self, double time) noexcept
    cdef void relate(self, double expected) noexcept
    cdef bint conclude(self, double time) noexcept
    cdef double deviations(self) noexcept
    cdef bint should_move(self, double time) noexcept
    cdef bint repeats_itself(self) noexcept
    cpdef void fit_margins(self) noexcept
    cdef void _note_step(self, double time) noexcept
    cdef bint _is_heading_back(self) noexcept
    cdef double _follow(self, double time) noexcept
    cdef void _settle_means(self, double jump) noexcept
    cdef double _daily(self) noexcept
    cdef inline void _see(self, Py_ssize_t view, double value) noexcept
    cdef void _wait_for_calm(self) noexcept
    cdef void _release(self) noexcept
    cdef bint _learn(self) noexcept
    cdef void _end_block(self) noexcept


cdef double _within(double value, double middle, double reach) noexcept
