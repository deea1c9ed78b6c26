cimport cython

cimport edgeclust.ingest.rules as rules
from edgeclust.ingest.cache cimport Cache, Entry
from edgeclust.ingest.device cimport Device
from edgeclust.ingest.fields cimport Field, FieldPolicy
from edgeclust.ingest.paths cimport Paths, Template
from edgeclust.ingest.rules cimport Matcher, RuleBook
from edgeclust.ingest.sample cimport Sample


@cython.final
cdef class Layout:
    cdef tuple chosen
    cdef str kind, format, skip, device, field
    cdef bint join, keyed, batched
    cdef Paths each, values, times
    cdef list _each_time
    cdef FieldPolicy policy
    cdef Field root

    @cython.locals(times=Paths)
    cdef Paths time_of(self, object record)


@cython.final
cdef class Route(Entry):
    cdef str skip, name
    cdef bint sparkplug
    cdef Device device
    cdef tuple candidates
    cdef Layout layout
    cdef Template device_template, field_template
    cdef Field field
    cdef Paths times
    cdef Py_ssize_t key_count
    cdef object first_key


@cython.final
cdef class Router:
    cdef long long learned
    cdef RuleBook _book
    cdef Cache _cache
    cdef dict _routes, _shared, _layouts

    cdef start_over(self, RuleBook book)
    @cython.locals(route=Route)
    cdef expire(self, double before)
    @cython.locals(route=Route)
    cdef Route route(self, str topic, double now)
    @cython.locals(route=Route)
    cdef Route _add(self, str topic, double now)
    @cython.locals(key_count=Py_ssize_t, members=dict)
    cdef object fit(self, Route route, str kind, object tree, Sample sample)
    @cython.locals(layout=Layout, device=Template, field=Template, matcher=Matcher)
    cdef _lay_out(self, Route route, tuple chosen, str kind, Sample sample)
