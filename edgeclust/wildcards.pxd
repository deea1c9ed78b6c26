cimport cython


@cython.locals(at=Py_ssize_t, last=Py_ssize_t, index=Py_ssize_t, piece=str)
cpdef bint fits(str text, list pieces, bint from_start, bint to_end)
