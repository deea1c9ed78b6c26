cimport cython

from edgeclust.ingest.cache cimport Cache
from edgeclust.ingest.clock cimport StampReader
from edgeclust.ingest.decoding cimport Decoder
from edgeclust.ingest.device cimport Device
from edgeclust.ingest.fields cimport Field
from edgeclust.ingest.routes cimport Layout, Route, Router
from edgeclust.ingest.sample cimport Sample
from edgeclust.timeline cimport Timeline

cdef double NAN, INF, TICK
cdef Py_ssize_t _MAX_PAYLOAD
cdef str SPARKPLUG


@cython.final
cdef class Ingest:
    cdef readonly double next_flush
    cdef Timeline _timeline
    cdef Py_ssize_t _budget
    cdef object _book, _sparkplug
    cdef Decoder _decoder
    cdef StampReader _stamps
    cdef Router _router
    cdef Sample _sample
    cdef Cache _devices
    cdef dict _waiting
    cdef bint _failed

    cpdef object read(self, message, list out)
    @cython.locals(device=Device, tick=double)
    cpdef flush(self, double now, list out)
    @cython.locals(topic=str, payload=bytes, arrival=double, route=Route, layout=Layout, kind=str, sample=Sample)
    cdef object _read(self, message, list out)
    @cython.locals(sample=Sample, batch=list, entry=tuple, stamp=double, latest=double)
    cdef object _read_records(self, Route route, object tree, list out)
    @cython.locals(sample=Sample, layout=Layout, field=Field, device=Device, name=str, prefix=str, count=int)
    cdef object _read_record(self, Route route, object record, object key, list out)
    @cython.locals(device=Device)
    cdef Device _admit(self, str name, Layout layout)
    @cython.locals(evicted=Device)
    cdef _make_room(self, list out)
    cdef _wait_for(self, Device device)
    cdef _relearn(self)

@cython.locals(records=list)
cdef list _records(Layout layout, object tree)
