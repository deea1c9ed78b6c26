cimport cython

from edgeclust.clustering.nodes cimport Nodes

cdef const double FADES_PER_HALF_LIFE, INDEXED_AXES, POINTS_PER_STREAM_NODE, FREED, GROWTH, SHRINKAGE
cdef const Py_ssize_t FIRST_ROOM, ENOUGH_NODES
cdef double INF, NAN, LARGEST


cdef class Online:
    cdef readonly object parameters
    cdef readonly Nodes nodes
    cdef public Py_ssize_t max_nodes, nearest
    cdef public long long points, unclustered, cleared_at, next_scaling, next_id
    cdef public double radius, min_weight, maturity, now, faded_at, next_fade, total, squares, cleared
    cdef public bint finds_scale
    cdef long long warm_up
    cdef bint finds_radius

    cpdef add_dimensions(self, Py_ssize_t count)
    cpdef void set_scale(self, Py_ssize_t axis, double scale) noexcept
    cpdef shrink(self, Py_ssize_t max_nodes)
    cpdef void forget_since(self, double time) noexcept
    cpdef double measure(self, double enough) noexcept
    cpdef absorb(self, double time, double weight, bint measured)
    cdef Py_ssize_t _host(self, bint measured) noexcept
    cdef bint _clean_point(self) noexcept
    cpdef double point_weight(self) noexcept
    cdef double noise_weight(self) noexcept
    @cython.locals(half_lives=double)
    cdef void _fade(self)
    cdef void _start_node(self, double weight)
    cdef Py_ssize_t _kin(self) noexcept
    cdef Py_ssize_t _node_limit(self) noexcept
    cdef void _clear_space(self)
    cdef list _lightest_first(self)
    @cython.locals(node=Py_ssize_t, left=Py_ssize_t)
    cdef void _condense(self, Py_ssize_t keep)
    @cython.locals(outliers=Py_ssize_t, lightest=Py_ssize_t)
    cdef void _free_one(self) noexcept
    @cython.locals(first=Py_ssize_t, second=Py_ssize_t)
    cdef void _merge_closest(self) noexcept
