cimport cython

cdef dict _STATES
cdef frozenset UNITS
cdef double NAN
cdef Py_ssize_t MAX_LENGTH, MAX_DIGITS, MAX_PADDED

@cython.locals(end=Py_ssize_t, start=Py_ssize_t, digits=Py_ssize_t, point=Py_UCS4, letter=Py_UCS4, value=double)
cpdef double number(str text)

cdef Py_ssize_t _after_digits(str text, Py_ssize_t at) noexcept
@cython.locals(start=Py_ssize_t, end=Py_ssize_t)
cdef Py_ssize_t _after_exponent(str text, Py_ssize_t at) noexcept
cdef bint _is_unit(str text)
