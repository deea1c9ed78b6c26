cimport cython

cimport edgeclust.ingest.numbers as numbers
from edgeclust.ingest.clock cimport unix_seconds
from edgeclust.ingest.fields cimport Field, FieldPolicy

cdef const double GARBAGE, NEAR_NOW
cdef const Py_ssize_t FIELD_BYTES, SHAPE_BYTES
cdef double NAN
cdef Py_ssize_t _MAX_DEPTH, _MAX_FEATURES, _MAX_ARRAY


@cython.final
cdef class Sample:
    cdef str topic
    cdef double arrival, wall, stamp, latest, time, fingerprint
    cdef bint join, timed
    cdef list fields, values, lost
    cdef Py_ssize_t count, _new_keys
    cdef long long learned
    cdef FieldPolicy _policy
    cdef tuple _fitting
    cdef dict _names

    cdef inline void begin(self, str topic, double arrival, double wall) noexcept
    cdef inline void use(self, FieldPolicy policy, bint join) noexcept
    cdef collect(self, Field root, object tree)
    cdef tuple names(self)
    @cython.locals(field=Field, index=Py_ssize_t)
    cdef bint has_names(self, tuple names) noexcept
    @cython.locals(field=Field)
    cdef Field child(self, Field parent, object key)
    @cython.locals(name=str)
    cdef Field _learn(self, Field parent, object key)
    @cython.locals(members=dict, items=list, place=Py_ssize_t, field=Field)
    cdef _visit(self, Field parent, object tree, Py_ssize_t depth)
    @cython.locals(field=Field)
    cdef inline Field _child_after(self, Field parent, Field before, object key)
    cdef inline _visit_item(self, Field field, object item, Py_ssize_t depth)
    @cython.locals(amount=double)
    cdef inline _take(self, Field field, object value)
    cdef inline bint _is_value(self, Field field, double amount) except -1

cdef object _as_float(object value)
@cython.locals(text=str)
cdef double _as_number(object value)
