cimport cython

from edgeclust.detect.detector cimport Detector
from edgeclust.engine.recorder cimport Recorder


@cython.final
cdef class Device:
    cdef readonly str name
    cdef readonly Detector detector
    cdef readonly Recorder recorder
    cdef public tuple names
    cdef public list values
    cdef public double first_seen, last_seen, heard, muted_until, due, score
    cdef public dict open
    cdef public bytes summary
    cdef public Py_ssize_t charged, faults, knocks
    cdef public bint summarised, exported, unsaved, slimmed
