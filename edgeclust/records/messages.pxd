cimport cython


@cython.final
cdef class Message:
    cdef readonly str topic
    cdef readonly bytes payload
    cdef readonly double time
    cdef readonly bint retain

    @staticmethod
    @cython.locals(made=Message)
    cdef Message of(str topic, bytes payload, double time, bint retain)


@cython.final
cdef class Reading:
    cdef readonly str device
    cdef readonly double time, arrived
    cdef readonly tuple names
    cdef readonly list values

    @staticmethod
    @cython.locals(made=Reading)
    cdef Reading of(str device, double time, double arrived, tuple names, list values)
