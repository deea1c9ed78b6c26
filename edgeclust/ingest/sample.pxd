cimport cython

from edgeclust.ingest.fields cimport Field, FieldPolicy

cdef double NAN, LARGEST, NEAR_NOW
cdef Py_ssize_t FIELD_BYTES, _MAX_DEPTH, _MAX_FEATURES, _MAX_ARRAY
cdef object read_number


@cython.final
cdef class Sample:
    cdef str topic
    cdef double arrival, wall, stamp, latest, time, fingerprint
    cdef bint duplicate, join, timed
    cdef list fields, values, lost
    cdef readonly Py_ssize_t learned
    cdef FieldPolicy _policy
    cdef Py_ssize_t _new_keys

    cdef void begin(self, str topic, double arrival, double wall, bint duplicate) noexcept
    cdef int collect(self, Field root, object tree) except -1
    cdef void use(self, FieldPolicy policy, bint join) noexcept
    @cython.locals(field=Field)
    cdef Field child(self, Field parent, object key)
    @cython.locals(name=str)
    cdef Field _learn(self, Field parent, object key)
    @cython.locals(index=Py_ssize_t)
    cdef int _visit(self, Field field, object value, Py_ssize_t depth) except -1
    @cython.locals(count=Py_ssize_t, amount=double)
    cdef int _take(self, Field field, object value) except -1
    cdef bint _is_value(self, Field field, double amount) except -1
