cimport cython

cimport edgeclust.arrays as arrays

cdef const Py_ssize_t ROWS, LEAD_IN, MAX_COLUMNS
cdef const double MIN_SPACING, MAX_SPACING
cdef Py_ssize_t TIME, SCORE, VALUES
cdef double MISSING


@cython.final
cdef class Recorder:
    cdef readonly Py_ssize_t footprint
    cdef list _columns
    cdef object _array
    cdef double* _cells
    cdef Py_ssize_t _width, _rows, _held_from
    cdef long long _stride, _in_stride
    cdef double _first_time, _next_time

    cdef add(self, double time, double score, tuple names, list values)
    cpdef hold(self, double time, double score, tuple names, list values)
    @cython.locals(row=Py_ssize_t, kept=Py_ssize_t)
    cdef void _thin(self) noexcept
    @cython.locals(row=Py_ssize_t)
    cdef void _keep_last(self, Py_ssize_t count) noexcept
    @cython.locals(place=Py_ssize_t)
    cdef void _move(self, Py_ssize_t source, Py_ssize_t target) noexcept
    @cython.locals(start=Py_ssize_t, place=Py_ssize_t, column=Py_ssize_t)
    cdef _write(self, Py_ssize_t row, double time, double score, tuple names, list values)
