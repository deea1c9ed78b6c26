cimport cython

from edgeclust.ingest.batch cimport Batch, Record
from edgeclust.ingest.cache cimport Cache, Entry
from edgeclust.ingest.clock cimport StampReader
from edgeclust.ingest.decoding cimport Decoder
from edgeclust.ingest.device cimport Device
from edgeclust.ingest.fields cimport Field
from edgeclust.ingest.routes cimport Layout, Route, Router
from edgeclust.ingest.sample cimport Sample
from edgeclust.records.messages cimport Message
from edgeclust.timeline cimport Timeline

cdef const double TICK
cdef double NAN, INF
cdef Py_ssize_t _MAX_PAYLOAD
cdef str SPARKPLUG


@cython.final
cdef class Ingest:
    cdef readonly double next_flush
    cdef Timeline _timeline
    cdef long long _most_learned
    cdef object _book, _sparkplug
    cdef Decoder _decoder
    cdef StampReader _stamps
    cdef Batch _batch
    cdef Router _router
    cdef Sample _sample
    cdef Cache _cache
    cdef dict _devices
    cdef list _waiting
    cdef bint _failed

    cpdef object read(self, Message message, list out)
    @cython.locals(device=Device, tick=double, waiting=list)
    cpdef flush(self, double now, list out)
    @cython.locals(device=Device)
    cpdef forget(self, str name)
    cdef _relearn(self)
    @cython.locals(payload=bytes, arrival=double, route=Route, layout=Layout, kind=str, sample=Sample)
    cdef object _read(self, Message message, list out)
    @cython.locals(sample=Sample, records=list, record=Record)
    cdef object _read_batch(self, Route route, object tree, list out)
    @cython.locals(sample=Sample, layout=Layout, field=Field, device=Device, prefix=str)
    cdef object _read_record(self, Route route, object record, object key, list out)
    @cython.locals(device=Device, name=str)
    cdef Device _device_of(self, Route route, object record, object key)
    @cython.locals(entry=Entry, device=Device)
    cdef _make_room(self, list out)
