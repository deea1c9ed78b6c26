cdef const double SMALL_SHARE

cpdef double grain_of(double step, double value) noexcept
cdef bint _is_whole(double number) noexcept
