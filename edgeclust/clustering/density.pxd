cimport cython

from edgeclust.clustering.neighbours cimport Neighbours
from edgeclust.clustering.nodes cimport Nodes

cdef const Py_ssize_t BALL_NODES, LATTICE_LEVELS
cdef const double LUMP, JUMP, JUMP_ODDS, TOUCHING


@cython.final
cdef class Density:
    cdef readonly Neighbours near
    cdef double[::1] points, scatter, mass, square, level, fine_level, fine_square, heavier, wider, rounding
    cdef readonly double radius, total, dimension, chance, usual_mass

    @cython.locals(node=Py_ssize_t)
    cdef void _weigh(self, double point_weight, double radius)
    @cython.locals(node=Py_ssize_t, mass=double, squares=double, taken=double)
    cdef void _fill_balls(self, double wanted, Py_ssize_t fewest_nodes)
    @cython.locals(node=Py_ssize_t, change=double[::1])
    cdef void _calibrate(self, double[::1] small_mass, double[::1] small_square, double wanted)
    @cython.locals(node=Py_ssize_t, at=Py_ssize_t, total=double)
    cdef list quartiles(self, double[::1] values, list members)
    cdef double between(self, Py_ssize_t node, Py_ssize_t other, double square) noexcept
    cdef double _deviation(self, Py_ssize_t node, Py_ssize_t other, double square) noexcept


cdef bint _is_jump(double points, double ratio)
cdef object _rounding(Nodes nodes, list members, double point_weight)
