cimport cython

from edgeclust.wildcards cimport fits

cdef const int LITERAL, GLOB, ONE, SPAN


@cython.final
cdef class _Level:
    cdef readonly int kind
    cdef str text
    cdef readonly list pieces


@cython.final
cdef class TopicPattern:
    cdef list _levels
    cdef str clue

    cpdef dict match(self, list levels)
    @cython.locals(level=_Level, end=Py_ssize_t, shortest=Py_ssize_t)
    cdef dict _match(self, list levels, Py_ssize_t step, Py_ssize_t at)


@cython.final
cdef class NamePatterns:
    cdef list _patterns

    @cython.locals(pieces=list, spelling=str, to_end=bint)
    cpdef bint match(self, tuple spellings, bint whole)
