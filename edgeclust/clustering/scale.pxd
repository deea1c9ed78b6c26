cimport cython

from edgeclust.clustering.nodes cimport Nodes

cdef const double TRIM, SMALLEST, SLICES, NARROWEST
cdef const Py_ssize_t TRIM_ROUNDS, SAMPLE
cdef double INF

cpdef double learn_scale(Nodes nodes)
@cython.locals(node=Py_ssize_t, portion=double)
cdef double _gapless_deviation(Nodes nodes, Py_ssize_t axis)
cpdef tuple trimmed_moments(Nodes nodes, Py_ssize_t axis)
cpdef double spacing(Nodes nodes, double share)
@cython.locals(best=Py_ssize_t, most=Py_ssize_t, apart=Py_ssize_t, node=Py_ssize_t)
cpdef Py_ssize_t best_axis(Nodes nodes, double radius) noexcept
