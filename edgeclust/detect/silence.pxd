cimport cython

cdef const double SAME_BURST, SHORTEST, PATIENCE, NIGHT
cdef const long long FIRST_GAPS
cdef double INF, DAY, MEMORY, ROUTINE_WITHIN


@cython.final
cdef class Silence:
    cdef readonly double due, fixed
    cdef public double heard, watched, mean, scatter, longest, outage, outage_at
    cdef public long long gaps
    cdef public bint silent, counts

    cdef void hear(self, double arrived) noexcept
    cpdef double allowance(self) noexcept
    cdef void _schedule(self) noexcept
    cdef void _learn(self, double gap) noexcept
