cimport cython

from edgeclust.ingest.cache cimport Entry
from edgeclust.ingest.clock cimport Clock
from edgeclust.ingest.fields cimport Field
from edgeclust.ingest.joining cimport Column, Round
from edgeclust.ingest.sample cimport Sample
from edgeclust.records.messages cimport Reading

cdef const double UNSEEN
cdef const Py_ssize_t DEVICE_BYTES, COLUMN_BYTES, CLOCK_BYTES, ROUND_BYTES
cdef double NAN
cdef Py_ssize_t _MAX_FEATURES


@cython.final
cdef class Device(Entry):
    cdef readonly str format
    cdef Py_ssize_t size, _width
    cdef Round round
    cdef bint waiting, _counts
    cdef Clock _clock
    cdef dict _columns
    cdef list _shape
    cdef tuple _names

    cdef clear(self)
    cdef object take(self, Sample sample, list out)
    @cython.locals(column=Column, field=Field)
    cdef _lose(self, Sample sample)
    @cython.locals(column=Column, field=Field, index=Py_ssize_t)
    cdef object _reshape(self, Sample sample)
    @cython.locals(column=Column)
    cdef Column _add_column(self, Field field, double now)
    @cython.locals(column=Column, index=Py_ssize_t, values=list, names=tuple, rated=bint, rate=double)
    cdef object _emit(self, Sample sample, list out)
    @cython.locals(column=Column, index=Py_ssize_t, raw=double, source=Py_ssize_t, ends=bint, news=bint, rated=bint)
    cdef object _join(self, Sample sample, list out)

cdef Py_ssize_t _size_of(Column column)
