cdef const double FEWEST_READINGS, SHARE_OF_LIFE, LONGEST

cpdef double block_share(double readings, double gap) noexcept
