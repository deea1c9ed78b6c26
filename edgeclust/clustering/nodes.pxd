cimport cython

cimport edgeclust.arrays as arrays

cdef const double LATE_AXIS_INERTIA
cdef const Py_ssize_t WEIGHT, INERTIA, BIRTH, CLUSTER, FORMER, REACH, SERIAL, CENTRE
cdef double INF, NAN


@cython.final
cdef class Nodes:
    cdef double* point
    cdef double* table
    cdef int* order
    cdef readonly Py_ssize_t count, dimensions, room
    cdef Py_ssize_t stride, axis, closest, closest_fit
    cdef long long serials
    cdef double unrelated, closest_square, closest_fit_square
    cdef tuple _arrays

    cpdef double weight(self, Py_ssize_t node) noexcept
    cpdef double birth(self, Py_ssize_t node) noexcept
    cpdef long long cluster(self, Py_ssize_t node) noexcept
    cdef long long serial(self, Py_ssize_t node) noexcept
    cpdef double centre(self, Py_ssize_t node, Py_ssize_t axis) noexcept
    cpdef double variance(self, Py_ssize_t node, Py_ssize_t axis) noexcept
    cpdef double spread(self, Py_ssize_t node, Py_ssize_t axis) noexcept
    cpdef double inverse_scale(self, Py_ssize_t axis) noexcept
    cdef Py_ssize_t column(self, Py_ssize_t axis) noexcept
    cdef double origin(self, Py_ssize_t axis) noexcept
    cdef void set_axis(self, Py_ssize_t axis, double scale, double origin) noexcept
    cdef void set_weight(self, Py_ssize_t node, double weight) noexcept
    cdef void set_cluster(self, Py_ssize_t node, long long cluster) noexcept
    cdef long long former(self, Py_ssize_t node) noexcept
    cdef double reach(self, Py_ssize_t node) noexcept
    cdef Py_ssize_t rank(self, Py_ssize_t node) noexcept
    cdef void set_former(self, Py_ssize_t node, long long cluster) noexcept
    cdef void set_reach(self, Py_ssize_t node, double reach) noexcept
    cdef double scatter(self, Py_ssize_t node) noexcept
    cdef void aim(self, Py_ssize_t node) noexcept
    @cython.locals(start=Py_ssize_t, axis=Py_ssize_t)
    cdef inline double square(self, Py_ssize_t node, double limit) noexcept
    @cython.locals(axis=Py_ssize_t)
    cdef bint _shares_axis(self, Py_ssize_t node) noexcept
    cdef inline double key(self, Py_ssize_t rank) noexcept
    @cython.locals(low=Py_ssize_t, size=Py_ssize_t, half=Py_ssize_t)
    cdef Py_ssize_t rank_of(self, double value) noexcept
    cdef inline bint beyond(self, Py_ssize_t rank, double limit) noexcept
    cdef inline bint fits(self, Py_ssize_t node, double min_weight, double born_by, long long min_cluster) noexcept
    @cython.locals(above=Py_ssize_t, below=Py_ssize_t)
    cdef void search(self, double min_weight, double born_by, long long min_cluster, double limit) noexcept
    @cython.locals(rank=Py_ssize_t)
    cdef Py_ssize_t last_unplaced(self) noexcept
    cdef inline void _consider(self, Py_ssize_t node, double min_weight, double born_by, long long min_cluster) noexcept
    cdef Py_ssize_t add(self, double weight, double time) noexcept
    cdef void join(self, Py_ssize_t node, double weight) noexcept
    cdef void merge(self, Py_ssize_t node, Py_ssize_t other) noexcept
    cdef void fade(self, double factor) noexcept
    cdef void prune(self, double weight) noexcept
    cdef inline void _place(self, Py_ssize_t node, Py_ssize_t rank) noexcept
    cdef void _settle(self, Py_ssize_t node) noexcept
    cdef inline bint _precedes(self, Py_ssize_t rank, double key, Py_ssize_t node) noexcept
    cdef index(self, Py_ssize_t axis)
    @cython.locals(table=cython.p_double, point=cython.p_double)
    cdef reshape(self, Py_ssize_t room, Py_ssize_t dimensions)
    cdef _hold(self, point, table)
