cimport cython

from edgeclust.clustering.nodes cimport Nodes
from edgeclust.clustering.unions cimport Unions


@cython.locals(clusters=Unions)
cpdef list dbscan(Nodes nodes, list members, double eps, core_weight)
cdef list _within(Nodes nodes, Py_ssize_t node, double eps)
