cimport cython

from edgeclust.clustering.base cimport Clusterer
from edgeclust.clustering.network cimport Network
from edgeclust.clustering.unions cimport Unions


cdef class SNCStream(Clusterer):
    cdef object own
    cdef public object wiring

    cdef Py_ssize_t _host(self, bint measured) noexcept
    cdef Network _network(self, list members)
    @cython.locals(components=Unions)
    cdef list _group(self, list members)
