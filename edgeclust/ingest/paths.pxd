cimport cython

cdef tuple KEY


@cython.final
cdef class Paths:
    cdef readonly tuple paths

    @cython.locals(path=tuple)
    cpdef object find(self, object tree)


@cython.final
cdef class Template:
    cdef readonly str fixed
    cdef list _pieces
    cdef str _fallback

    @cython.locals(parts=list, piece=tuple, text=str, found=bint)
    cpdef str fill(self, object record, object key)

@cython.locals(index=Py_ssize_t)
cdef object _follow(object tree, tuple path)
cdef str _as_text(object value)
