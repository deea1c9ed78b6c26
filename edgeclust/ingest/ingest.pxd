cimport cython

from edgeclust.timeline cimport Timeline


@cython.final
cdef class Ingest:
    cdef readonly double next_flush
    cdef Timeline _timeline
    cdef dict _names
    cdef Py_ssize_t _budget

    cpdef object read(self, message, list out)
    cpdef flush(self, double now, list out)
