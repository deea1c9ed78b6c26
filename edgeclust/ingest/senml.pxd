cimport cython

cdef const double RELATIVE
cdef dict LABELS

cpdef bint is_senml(dict first)

@cython.locals(
    records=list, values=dict, label=str, name=str, unit=str, base_time=double, base_value=double,
    base_sum=double, offset=double, time=double, last_time=double,
)
cpdef list resolve(list pack, double wall)
cdef str _text(object item)
