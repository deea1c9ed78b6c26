cimport cython

from edgeclust.clustering.nodes cimport Nodes

cdef double INF


cpdef tuple split_partial(Nodes nodes, list members)
@cython.locals(node=Py_ssize_t, other=Py_ssize_t, nearest=Py_ssize_t)
cpdef list adopt(Nodes nodes, list partial, list groups)
@cython.locals(known=Py_ssize_t)
cdef Py_ssize_t _known_axes(Nodes nodes, Py_ssize_t node) noexcept
