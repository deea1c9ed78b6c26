cimport cython

from edgeclust.ingest.paths cimport Paths
from edgeclust.ingest.patterns cimport TopicPattern


@cython.final
cdef class Matcher:
    cdef readonly object rule
    cdef readonly bint built_in, conditional
    cdef list patterns, _needed
    cdef str _kind

    @cython.locals(pattern=TopicPattern)
    cdef dict levels_of(self, str topic, list levels)
    @cython.locals(path=Paths)
    cdef bint accepts(self, str kind, object record)


@cython.final
cdef class RuleBook:
    cdef readonly object settings
    cdef list _matchers

    @cython.locals(matcher=Matcher, levels=list, found=list)
    cpdef tuple candidates(self, str topic)

@cython.locals(matcher=Matcher, chosen=list)
cpdef tuple choose(tuple candidates, str kind, object record)
