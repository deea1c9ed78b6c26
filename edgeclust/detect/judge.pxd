cimport cython

from edgeclust.clustering.base cimport Clusterer

cdef double NAN
cdef Py_ssize_t VALUE, COUNT, MEAN, VARIANCE, STRIDE


@cython.final
cdef class Judge:
    cdef Py_ssize_t width, worst
    cdef long long seen
    cdef double[::1] table
    cdef readonly str algorithm
    cdef readonly Clusterer joint

    cdef void put(self, Py_ssize_t column, double value) noexcept
    cdef double assess(self) noexcept
    cdef void finish(self, bint learn)
