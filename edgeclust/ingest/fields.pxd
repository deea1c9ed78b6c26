cimport cython


@cython.final
cdef class Field:
    cdef readonly str name, feature
    cdef readonly bint ignored, counter
    cdef double weight
    cdef dict children
    cdef Field first_child, next_sibling
    cdef object last_key


@cython.final
cdef class FieldPolicy:
    cdef readonly tuple missing
    cdef list _layers

    cpdef Field field(self, str name)
