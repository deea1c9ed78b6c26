cimport cython

from edgeclust.engine.device cimport Device
from edgeclust.ingest.ingest cimport Ingest
from edgeclust.records.messages cimport Message, Reading
from edgeclust.timeline cimport Timeline

cdef const Py_ssize_t FAULTS_BEFORE_RELEARNING, READINGS_AT_A_TIME


@cython.final
cdef class Engine:
    cdef readonly object settings, skipped, faults, roster
    cdef readonly Timeline timeline
    cdef readonly Ingest ingest
    cdef readonly dict devices
    cdef readonly long long messages, readings
    cdef readonly double now
    cdef public object watcher
    cdef object _dispatch, _summaries, _timers, _deaf_since
    cdef dict _urgent, _troubled
    cdef list _forgotten, _readings, _found
    cdef double _due, _deaf_time, _expire_at

    @cython.locals(message=Message, until=double)
    cpdef list handle(self, messages)
    @cython.locals(reading=Reading)
    cpdef list handle_readings(self, readings)
    cdef inline _catch_up(self, double now)
    @cython.locals(reading=Reading)
    cdef _observe_read(self, double until)
    @cython.locals(device=Device, names=tuple, values=list, time=double, footprint=Py_ssize_t)
    cdef _observe(self, Reading reading, double arrived)
    cdef list _take_events(self)
