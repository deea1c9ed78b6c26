cimport cython

cdef double RELATIVE
cdef dict LABELS

cpdef bint is_senml(dict first)

@cython.locals(record=dict, values=dict, groups=dict, group=dict, base_time=double, base_value=double, base_sum=double,
               time=double, last_time=double, device=str, label=str)
cpdef list resolve(list pack, double wall)
