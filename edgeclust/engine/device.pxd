cimport cython

cimport edgeclust.arrays as arrays
from edgeclust.detect.detector cimport Detector
from edgeclust.engine.recorder cimport Recorder


@cython.final
cdef class Device:
    cdef readonly str name
    cdef readonly Detector detector
    cdef readonly Recorder recorder
    cdef readonly tuple names
    cdef readonly object values
    cdef double* _values
    cdef public double first_seen, last_seen, heard, muted_until, due, score
    cdef public dict open
    cdef public bytes summary
    cdef public Py_ssize_t charged, faults, knocks
    cdef public bint summarised, exported, unsaved, slimmed

    @cython.locals(place=Py_ssize_t)
    cpdef keep(self, tuple names, list values)
    cdef _rename(self, tuple names)
