cimport cython

cdef dict STATES
cdef frozenset UNITS, BLANK_CELLS
cdef double NAN
cdef Py_ssize_t MAX_LENGTH, MAX_DIGITS, MAX_PADDED, MAX_WORDS, _MAX_FEATURES

cpdef double number(str text)
@cython.locals(
    separator=Py_UCS4, letter=Py_UCS4, values=list, start=Py_ssize_t, end=Py_ssize_t, size=Py_ssize_t,
    numbers=Py_ssize_t, words=Py_ssize_t, value=double,
)
cpdef list row(str text)

@cython.locals(
    first=Py_UCS4, letter=Py_UCS4, whole=Py_ssize_t, at=Py_ssize_t, mark=Py_ssize_t, count=Py_ssize_t,
    after=Py_ssize_t, digits=double, scale=double,
)
cdef double _number(str text, Py_ssize_t start, Py_ssize_t end)
@cython.locals(start=Py_ssize_t, after=Py_ssize_t, longest=Py_ssize_t)
cdef Py_ssize_t _after_exponent(str text, Py_ssize_t at, Py_ssize_t end) noexcept
@cython.locals(unit=str)
cdef bint _is_unit(str text, Py_ssize_t start, Py_ssize_t end)
