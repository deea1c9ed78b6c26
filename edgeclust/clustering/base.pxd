from edgeclust.clustering.online cimport Online


cdef class Clusterer(Online):
    cdef long long next_id
