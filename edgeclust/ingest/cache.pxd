cimport cython

cdef long long PROVEN
cdef double IDLE, SWEEP_EVERY


cdef class Entry:
    cdef readonly str key
    cdef Py_ssize_t cost
    cdef long long uses
    cdef double used
    cdef bint settled


@cython.final
cdef class Cache:
    cdef readonly Py_ssize_t held
    cdef Py_ssize_t _budget, _settled_room
    cdef dict _entries, _on_trial
    cdef double _swept

    @cython.locals(entry=Entry)
    cdef Entry get(self, str key, double now)
    cdef add(self, Entry entry, double now)
    cdef charge(self, Entry entry, Py_ssize_t cost)
    @cython.locals(entry=Entry)
    cdef Entry remove(self, str key)
    cdef Entry evict(self)
    cdef _settle(self, Entry entry, double now)
    cdef _unsettle(self, Entry entry)
    @cython.locals(entry=Entry)
    cdef _sweep(self, double now)
