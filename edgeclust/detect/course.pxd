cimport cython

cdef const double FAST_SHARE, SLOW_SHARE, DRIFT_SHARE, NOISE_SHARE, RELATION_SHARE, DAILY_SHARE, GAP_SHARE
cdef const double BREAK_GAPS, BREAK_SECONDS, LINGER
cdef double INF, NAN


@cython.final
cdef class Course:
    cdef public double last, step, jump, heard, gap, usual_gap, watched, unbroken, since_jump
    cdef public double fast, slow, drift, noise, misfit, relation, daily

    cdef void advance(self, double value, double time, double readings) noexcept
    cdef void break_thread(self) noexcept
    cdef bint is_unbroken(self) noexcept
    cdef void blend(self, double most_departure) noexcept
    cdef double blend_misfit(self, double misfit) noexcept
    cdef double blend_daily(self, double distance) noexcept
    cdef bint is_due_to_settle(self, bint is_wild) noexcept
    cdef void settle(self, double width) noexcept
    cdef void catch_up(self) noexcept


cdef double _within(double value, double middle, double reach) noexcept
