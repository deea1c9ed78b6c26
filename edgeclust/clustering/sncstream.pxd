from edgeclust.clustering.base cimport Clusterer


cdef class SNCStream(Clusterer):
    cdef Py_ssize_t _host(self, bint measured) noexcept
