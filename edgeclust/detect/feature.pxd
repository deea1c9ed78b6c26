cimport cython

from edgeclust.detect.bands cimport Bands
from edgeclust.detect.course cimport Course
from edgeclust.detect.grain cimport grain_of
from edgeclust.detect.margins cimport set_margins
from edgeclust.detect.pace cimport block_share
from edgeclust.detect.sieve cimport Sieve
from edgeclust.detect.stillness cimport Stillness

cdef const double TINY, WARM_UP, MOST_DEPARTURE, SCALE_MEMORY, LONGEST_MEMORY, WARINESS, WARINESS_FADE
cdef const double FEW_MOVES, DAILY_SLACK, CALM_LEVEL, CALM_READINGS, CALM_BLOCKS, SETTLING_BLOCKS, COARSE
cdef const double UNEASY_BLOCKS, HEADROOM, ABSURD, BRIEF
cdef double NAN
cdef Py_ssize_t VIEW_COUNT, VALUE, JUMP, DRIFT, SLOW, TREND, NOISE, RELATION, DAILY


@cython.final
cdef class Feature:
    cdef public str name
    cdef readonly Bands bands
    cdef readonly Stillness stillness
    cdef readonly Course course
    cdef readonly Sieve sieve
    cdef public Py_ssize_t place
    cdef public double value, level, sensitivity, usual, usual_spread
    cdef public double readings, mean, variance, grain, noise, scale
    cdef public double progress, block_readings, block_noise, block_scale, waiting_scale
    cdef public double settling, held_at, calm, absences, astray_readings, wariness
    cdef public bint held, is_stale, is_astray

    cpdef bint is_warm(self) noexcept
    @cython.locals(is_unbroken=bint)
    cdef void look(self, double value, double time) noexcept
    cdef double rate(self, double expected) noexcept
    cdef bint conclude(self) noexcept
    cdef double held_for(self) noexcept
    cdef bint should_move(self, double time) noexcept
    cdef bint repeats_itself(self) noexcept
    cpdef void fit_margins(self) noexcept
    cdef inline void _note_step(self, double time) noexcept
    cdef bint _is_heading_back(self) noexcept
    cdef inline void _follow(self) noexcept
    cdef inline double _daily(self) noexcept
    cdef void _wait_for_calm(self) noexcept
    cdef bint _was_glitch(self) noexcept
    cpdef void abandon(self) noexcept
    cdef void _recover(self) noexcept
    cdef double _width(self) noexcept
    cdef void _release(self) noexcept
    cdef inline bint _learn(self) noexcept
    cdef void _end_block(self) noexcept
