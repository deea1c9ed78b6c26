from edgeclust.clustering.nodes cimport Nodes

cdef double INF, TRIM
cdef int TRIM_ROUNDS

cpdef void learn_scale(Nodes nodes) noexcept
cdef double _deviation(Nodes nodes, Py_ssize_t axis) noexcept
