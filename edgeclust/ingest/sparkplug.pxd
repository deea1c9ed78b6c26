cimport cython

cdef dict SIGNED_BITS


@cython.final
cdef class Sparkplug:
    cdef long long _budget, _held
    cdef dict _births

    @cython.locals(by_time=dict, verb=str)
    cpdef list decode(self, str topic, bytes payload)


@cython.locals(found=list)
cdef list _flattened(metrics, birth, time, str parent, int depth)
cdef object _value(metric, datatype)
