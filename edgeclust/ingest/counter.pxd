cimport cython

cdef const double SHORTEST_SPAN, BUNCHED
cdef double NAN, HOUR


@cython.final
cdef class Counter:
    cdef double _count, _counted, _seen, _rate
    cdef long long _waits, _usual_waits
    cdef bint _dropped

    cpdef double rate(self, double count, double time, bint timed) noexcept
    cdef void _start_over(self, double count, double time) noexcept
