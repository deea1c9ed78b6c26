cimport cython

from edgeclust.clustering.density cimport Density

cdef const double THINNEST
cdef double INF


cpdef list without_outliers(Density density, list hills)
@cython.locals(node=Py_ssize_t)
cdef list _inside(Density density, list hill, double fence, double widest)
@cython.locals(node=Py_ssize_t, level=double, middle=double, lowest=double, volume=double)
cdef double _background(Density density, list hills, list middles, double band)
@cython.locals(node=Py_ssize_t)
cdef list _points_at(Density density, list members, double level, double band)
