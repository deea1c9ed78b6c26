cimport cython

from edgeclust.ingest.counter cimport Counter
from edgeclust.records.messages cimport Reading

cdef const double QUIET, LONGEST_WAIT, HOLD, SLACK
cdef const long long TRUSTED, REGULAR
cdef double NAN


@cython.final
cdef class Column:
    cdef str name, feature
    cdef Py_ssize_t source
    cdef Counter counter
    cdef double seen, value, raw, stamp, came, gap, period
    cdef long long streak
    cdef int place
    cdef bint fresh, two_valued

    cdef bint echoes(self, double raw, Py_ssize_t source) noexcept


@cython.final
cdef class Round:
    cdef str _device
    cdef list _columns
    cdef tuple _names
    cdef Column _opener, _leader, _after_pause
    cdef double _opened, _updated, _time, _pause, _pause_before
    cdef long long _streak
    cdef bint _switched

    cdef bint is_open(self) noexcept
    @cython.locals(column=Column)
    cdef arrange(self, list columns)
    cdef bint is_ended_by(self, Column column) noexcept
    @cython.locals(pause=double, gap=double)
    cdef void put(self, Column column, double value, double time, double arrival) noexcept
    @cython.locals(column=Column, period=double, expected=double)
    cdef bint is_over(self, double now)
    @cython.locals(column=Column, values=list, overdue=bint, lost=bint, hurried=bint, outdated=bint, any_value=bint)
    cdef close(self, double now, list out)
