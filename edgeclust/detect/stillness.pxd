cimport cython

cdef double FADE, LIVELY, LONG_REST


@cython.final
cdef class Stillness:
    cdef double times, plus
    cdef public double run, longest, last_stuck, moved_at, moves
    cdef public bint stuck

    cdef void move(self, double time) noexcept
    cdef bint stay(self, double readings) noexcept
    cdef bint is_lively(self, double readings) noexcept
    cdef bint outlasts_rest(self, double time) noexcept
    cpdef void accept(self) noexcept
    cdef void fade(self) noexcept
