cimport cython

from edgeclust.clustering.nodes cimport Nodes

cdef double INF, NAN, LARGEST, FADES_PER_HALF_LIFE


cdef class Online:
    cdef readonly object parameters
    cdef readonly Nodes nodes
    cdef readonly Py_ssize_t max_nodes, nearest
    cdef readonly long long points, evictions
    cdef readonly double radius
    cdef public double now, min_weight, maturity
    cdef long long warm_up, unclustered
    cdef double faded_at, next_fade
    cdef bint finds_radius, finds_scale

    cpdef add_dimensions(self, Py_ssize_t count)
    cpdef void set_scale(self, Py_ssize_t axis, double scale) noexcept
    cpdef shrink(self, Py_ssize_t max_nodes)
    cpdef void forget_since(self, double time) noexcept
    cpdef double measure(self, double enough) noexcept
    cpdef void absorb(self, double time, double weight, bint measured)
    cdef Py_ssize_t _host(self, bint measured) noexcept
    cdef bint _clean_point(self) noexcept
    cdef void _fade(self)
    cdef void _start_node(self, double weight)
    cdef void _end_warm_up(self)
    @cython.locals(outliers=Py_ssize_t, lightest=Py_ssize_t)
    cdef void _free_one(self) noexcept
    @cython.locals(first=Py_ssize_t, second=Py_ssize_t)
    cdef void _merge_closest(self) noexcept
