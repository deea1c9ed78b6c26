cimport cython


@cython.final
cdef class View:
    cdef public double span, noise, roam, wander, early, grains
