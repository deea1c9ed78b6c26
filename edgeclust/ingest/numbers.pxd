cimport cython

cdef dict STATES
cdef frozenset UNITS, BLANK_CELLS
cdef const Py_ssize_t MAX_LENGTH, MAX_DIGITS, MAX_PADDED, MAX_WORDS
cdef double NAN
cdef Py_ssize_t _MAX_FEATURES

cdef unsigned char SPACE, PLUS, COMMA, MINUS, POINT, ZERO, NINE, COLON, SEMICOLON

cpdef double number(bytes text)
@cython.locals(
    view=cython.p_uchar, separator=cython.uchar, values=list, start=Py_ssize_t, at=Py_ssize_t, size=Py_ssize_t,
    numbers=Py_ssize_t, words=Py_ssize_t, value=double,
)
cpdef list row(bytes text)

@cython.locals(
    whole=Py_ssize_t, at=Py_ssize_t, mark=Py_ssize_t, count=Py_ssize_t, after=Py_ssize_t, digits=double,
    scale=double,
)
cdef double _number(const unsigned char* text, Py_ssize_t start, Py_ssize_t end)
@cython.locals(start=Py_ssize_t, after=Py_ssize_t, longest=Py_ssize_t)
cdef Py_ssize_t _after_exponent(const unsigned char* text, Py_ssize_t at, Py_ssize_t end) noexcept
