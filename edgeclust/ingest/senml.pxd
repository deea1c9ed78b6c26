cimport cython

cdef const double RELATIVE
cdef object as_tuple

cpdef bint is_senml(dict first)

@cython.locals(
    records=list, values=dict, fields=tuple, bn=str, name=str, base_time=double, base_value=double,
    base_sum=double, offset=double, time=double, last_time=double,
)
cpdef list resolve(list pack, double wall)
