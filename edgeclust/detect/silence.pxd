cimport cython

cdef double INF, DAY, SAME_BURST, SHORTEST, PATIENCE, MEMORY, ROUTINE_WITHIN, NIGHT
cdef long long FIRST_GAPS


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
