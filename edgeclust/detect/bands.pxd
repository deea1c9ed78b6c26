cimport cython

cdef const double FIRST_BLOCKS, MEAN_MEMORY, RECORD_FADE, INCIDENT_FADE, FIRST_UPTAKE, MOST_UPTAKE
cdef const double LEAN_SHARE, WANDER_MEMORY, RECORD_STANDS, NEAR_RECORD, ROUTINE_SLACK, SETTLED_WITHIN
cdef const Py_ssize_t VIEW_COUNT, LOW
cdef double INF, NAN


@cython.final
cdef class Bands:
    # What each reading touches comes first, so that it takes few lines of the processor's cache.
    cdef readonly double[8] now
    cdef double[8] total, count
    cdef double[16] latest, record
    cdef double[8] centre, blocks, waiting_mean, lean, wander
    cdef double[16] per_margin, waiting, once, twice, unmatched

    cpdef double low(self, Py_ssize_t view) noexcept
    cpdef double high(self, Py_ssize_t view) noexcept
    cdef double within(self, Py_ssize_t view, double value) noexcept
    cpdef double level(self, Py_ssize_t view, double value) noexcept
    cdef inline bint _is_past(self, Py_ssize_t view, double value) noexcept
    cdef double highest_level(self) noexcept
    cdef double note(self) noexcept
    cdef double overshoot(self, Py_ssize_t view) noexcept
    cdef void set_margins(self, Py_ssize_t view, double below, double above) noexcept
    cdef bint recurs(self, Py_ssize_t view) noexcept
    cdef double _routine(self, Py_ssize_t edge, double centre) noexcept
    cdef void end_block(self, bint at_once) noexcept
    cdef void _learn(self, Py_ssize_t view, bint at_once) noexcept
    @cython.locals(is_matched=bint)
    cdef void _advance(self, Py_ssize_t edge, double centre, bint at_once) noexcept
    cdef void recover(self) noexcept
    cdef void _remember(self, Py_ssize_t edge, double centre) noexcept
    cdef void accept(self, Py_ssize_t view) noexcept
    cdef void cover(self, Py_ssize_t view, double low, double high) noexcept
    cdef void recentre(self, Py_ssize_t view, double centre) noexcept
    @cython.locals(edge=Py_ssize_t)
    cdef void drop_pending(self, Py_ssize_t view) noexcept
    @cython.locals(edge=Py_ssize_t)
    cpdef void reset(self, Py_ssize_t view) noexcept
    @cython.locals(edge=Py_ssize_t)
    cpdef bytes save(self)
    @cython.locals(edge=Py_ssize_t)
    cpdef load(self, bytes data)


cdef double _faded(double peak, double record) noexcept
