cimport cython

from edgeclust.clustering.base cimport Clusterer

cdef double INF, RADII_PER_CELL
cdef Py_ssize_t GRID_AXES


cdef class DGStream(Clusterer):
    cdef Py_ssize_t representatives

    @cython.locals(host=Py_ssize_t, residents=Py_ssize_t)
    cdef Py_ssize_t _host(self, bint measured) noexcept
    cdef bint _shares_cell(self, Py_ssize_t node) noexcept
