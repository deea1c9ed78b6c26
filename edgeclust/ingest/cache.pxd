cimport cython

cdef const long long PROVEN
cdef const double IDLE, SWEEP_EVERY


cdef class Entry:
    cdef readonly str key
    cdef dict table
    cdef Py_ssize_t cost
    cdef long long uses
    cdef double used
    cdef bint settled


@cython.final
cdef class Cache:
    cdef readonly long long room
    cdef long long _settled_room
    cdef list _tables
    cdef object _on_trial
    cdef double _swept

    cdef dict new_table(self)
    cdef add(self, dict table, Entry entry, double now)
    cdef object use(self, Entry entry, double now)
    cdef charge(self, Entry entry, Py_ssize_t cost)
    cdef remove(self, Entry entry)
    cdef Entry next_to_go(self)
    cdef _settle(self, Entry entry, double now)
    cdef _unsettle(self, Entry entry)
    @cython.locals(table=dict, entry=Entry)
    cdef _sweep(self, double now)
