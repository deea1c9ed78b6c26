cimport cython


@cython.locals(view=double[::1])
cdef double* double_pointer(object values) except? NULL
@cython.locals(view=int[::1])
cdef int* int_pointer(object values) except? NULL
