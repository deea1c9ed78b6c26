cimport cython

cdef const double FIRST_BLOCKS, MEAN_MEMORY, RECORD_FADE, INCIDENT_FADE, FIRST_UPTAKE, MOST_UPTAKE
cdef const double LEAN_SHARE, WANDER_MEMORY, RECORD_STANDS, NEAR_RECORD, ROUTINE_SLACK, SETTLED_WITHIN
cdef const Py_ssize_t NOW, TOTAL, COUNT, WAITING_MEAN, BLOCKS, CENTRE, LEAN, WANDER, HIGH, LOW, ROW, RECORD
cdef const Py_ssize_t PER_MARGIN, LATEST, WAITING, ONCE, TWICE, UNMATCHED
cdef double INF, NAN


@cython.final
cdef class Bands:
    cdef double[::1] table

    cdef double see(self, Py_ssize_t band, double value) noexcept
    cpdef double level(self, Py_ssize_t band, double value) noexcept
    cpdef double now(self, Py_ssize_t band) noexcept
    cpdef double blocks(self, Py_ssize_t band) noexcept
    cpdef double centre(self, Py_ssize_t band) noexcept
    cpdef double wander(self, Py_ssize_t band) noexcept
    cpdef double low(self, Py_ssize_t band) noexcept
    cpdef double high(self, Py_ssize_t band) noexcept
    cdef double overshoot(self, Py_ssize_t band) noexcept
    cdef void set_margins(self, Py_ssize_t band, double below, double above) noexcept
    cdef bint recurs(self, Py_ssize_t band) noexcept
    cdef double _routine(self, Py_ssize_t edge, double centre) noexcept
    cdef void end_block(self, Py_ssize_t band, bint at_once) noexcept
    @cython.locals(past=Py_ssize_t)
    cdef void _advance(self, Py_ssize_t edge, double centre, bint at_once) noexcept
    cdef void recover(self, Py_ssize_t band) noexcept
    cdef void _remember(self, Py_ssize_t edge, double centre) noexcept
    cdef void accept(self, Py_ssize_t band) noexcept
    cdef void cover(self, Py_ssize_t band, double low, double high) noexcept
    cdef void recentre(self, Py_ssize_t band, double centre) noexcept
    cdef void drop_pending(self, Py_ssize_t band) noexcept
    @cython.locals(edge=Py_ssize_t, field=Py_ssize_t)
    cpdef reset(self, Py_ssize_t band)
