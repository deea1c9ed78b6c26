cimport cython

from edgeclust.ingest.cache cimport Cache, Entry
from edgeclust.ingest.fields cimport Field, FieldPolicy
from edgeclust.ingest.paths cimport Paths, Template
from edgeclust.ingest.sample cimport Sample


@cython.final
cdef class Layout:
    cdef tuple chosen
    cdef str kind, format, skip, device, field
    cdef bint join, keyed, batched
    cdef Paths each, values, times
    cdef list each_time
    cdef FieldPolicy policy
    cdef Field root


@cython.final
cdef class Route(Entry):
    cdef str skip, device
    cdef tuple candidates
    cdef Layout layout
    cdef Template device_template, field_template
    cdef Field field
    cdef Paths times
    cdef Py_ssize_t key_count
    cdef object first_key


@cython.final
cdef class Router:
    cdef readonly Py_ssize_t learned
    cdef object _book
    cdef Cache _routes
    cdef dict _shared, _layouts

    @cython.locals(route=Route)
    cdef Route route(self, str topic, double now)
    @cython.locals(route=Route)
    cdef Route _add(self, str topic, double now)
    @cython.locals(key_count=Py_ssize_t, times=Paths)
    cdef int fit(self, Route route, str kind, object tree, Sample sample) except -1
    @cython.locals(layout=Layout, device=Template, field=Template)
    cdef _lay_out(self, Route route, tuple chosen, str kind, Sample sample)
    cdef _trim(self)
