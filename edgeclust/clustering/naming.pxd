cimport cython

from edgeclust.clustering.nodes cimport Nodes


@cython.locals(node=Py_ssize_t)
cpdef tuple name_groups(Nodes nodes, list groups, long long next_id)
@cython.locals(node=Py_ssize_t)
cdef void _claim(Nodes nodes, list groups, dict names, list weights)
