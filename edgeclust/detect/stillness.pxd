cimport cython

cdef const double FADE, ODD_RUN, LIVELY, LONG_REST


@cython.final
cdef class Stillness:
    cdef double times, plus
    cdef public double run, longest, once, twice, moved_at, moves
    cdef public bint stuck

    cdef void move(self, double time) noexcept
    cdef void stay(self) noexcept
    cdef bint is_odd(self) noexcept
    cdef bint is_too_long(self) noexcept
    cdef bint is_lively(self, double readings) noexcept
    cdef bint outlasts_rest(self, double time) noexcept
    cpdef void accept(self) noexcept
    cdef void fade(self) noexcept
