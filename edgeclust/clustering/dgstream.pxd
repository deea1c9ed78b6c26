cimport cython

from edgeclust.clustering.base cimport Clusterer
from edgeclust.clustering.neighbours cimport Neighbours

cdef const double RADII_PER_CELL, OFF_GRID, JUST_UNDER_ONE
cdef const Py_ssize_t GRID_AXES, MANY_AXES
cdef double NAN


cdef class DGStream(Clusterer):
    cdef object own
    cdef Py_ssize_t representatives

    @cython.locals(host=Py_ssize_t, residents=Py_ssize_t, place=Py_ssize_t, unplaced=Py_ssize_t, skipped=Py_ssize_t, row=Py_ssize_t, best=double)
    cdef Py_ssize_t _host(self, bint measured) noexcept
    cdef inline double _wall(self, Py_ssize_t axis, Py_ssize_t side) noexcept
    @cython.locals(axis=Py_ssize_t)
    cdef inline Py_ssize_t _grid_axis(self, Py_ssize_t place) noexcept
    cdef inline double _cell_number(self, double value, Py_ssize_t axis) noexcept
    @cython.locals(place=Py_ssize_t)
    cdef inline bint _shares_cell(self, Py_ssize_t node) noexcept
    cdef list _cells(self)
    cdef list _members(self)
    @cython.locals(near=Neighbours)
    cdef list _group(self, list members)
