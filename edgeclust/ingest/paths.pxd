cimport cython


@cython.final
cdef class Paths:
    cdef readonly tuple paths

    @cython.locals(path=tuple)
    cpdef object find(self, object tree)


@cython.final
cdef class _Placeholder:
    cdef str before, with_slash
    cdef tuple path
    cdef bint is_key


@cython.final
cdef class Template:
    cdef readonly str fixed
    cdef list _placeholders
    cdef str _fallback, _ending

    @cython.locals(placeholder=_Placeholder, name=str, text=str, found=bint)
    cpdef str fill(self, object record, object key)

@cython.locals(index=Py_ssize_t, members=dict)
cdef object _follow(object tree, tuple path)
@cython.locals(tags=dict, text=str)
cdef str _as_text(object value)
