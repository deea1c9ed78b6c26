cimport cython

cimport edgeclust.ingest.numbers as numbers
cimport edgeclust.ingest.senml as senml

cdef str OBJECT, LIST, VALUE, NUMBERS, SENML, INFLUX, JSON, TEXT
cdef object decode_json


@cython.final
cdef class Decoder:
    cdef str kind, encoding

    @cython.locals(first=int)
    cdef object decode(self, bytes payload, double wall)
    cdef object _classify(self, object tree, double wall)
    cdef object _binary(self, bytes payload, int first)
    @cython.locals(text=str)
    cdef object _text(self, bytes payload, double wall)
    @cython.locals(value=double)
    cdef object _numbers(self, bytes text)
    cdef object _assignments(self, str text)
