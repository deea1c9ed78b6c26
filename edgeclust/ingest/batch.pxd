cimport cython

from edgeclust.ingest.clock cimport StampReader
from edgeclust.ingest.routes cimport Layout

cdef double INF
cdef Py_ssize_t _MAX_RECORDS


@cython.final
cdef class Record:
    cdef object key, tree
    cdef double stamp
    cdef readonly double place


@cython.final
cdef class Batch:
    cdef double latest, _last_place
    cdef StampReader _stamps
    cdef bint _in_order

    @cython.locals(records=list, groups=dict)
    cdef list records(self, Layout layout, object tree, double arrival)
    @cython.locals(trees=list, record=Record)
    cdef object _add_group(self, list records, Layout layout, object key, object group, double arrival)
