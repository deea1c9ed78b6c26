cimport cython

from edgeclust.records.messages cimport Message

cdef const int PUBLISH, PUBACK_BYTE
cdef int RING
cdef Py_ssize_t MAX_PACKET, LARGEST_PAYLOAD


@cython.final
cdef class Receipts:
    cdef int[::1] _ring
    cdef int _next

    cdef void add(self, int receipt) noexcept
    @cython.locals(index=int)
    cdef bint holds(self, int receipt) noexcept


@cython.final
cdef class Reader:
    cdef bytes _ignored
    cdef readonly list packets
    cdef bint _has_properties
    cdef Receipts _receipts
    cdef bytearray _acks
    cdef bytes _partial
    cdef Py_ssize_t _to_skip, _length

    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, skipped=Py_ssize_t, messages=list)
    cpdef list feed(self, bytes data, double now)

    @cython.locals(size=Py_ssize_t, body=Py_ssize_t, length=Py_ssize_t, end=Py_ssize_t, first=int, is_publish=bint)
    cdef Py_ssize_t _take_packet(self, bytes data, Py_ssize_t start, double now, list messages) except -2

    @cython.locals(
        view=cython.p_uchar, qos=int, topic_end=Py_ssize_t, payload=Py_ssize_t, index=Py_ssize_t, digest=int,
        receipt=int, topic=str,
    )
    cdef _take_publish(
        self, bytes data, int flags, Py_ssize_t body, Py_ssize_t end, bint cut, double now, list messages
    )

    @cython.locals(place=int)
    cdef Py_ssize_t _read_length(self, const unsigned char* data, Py_ssize_t at, Py_ssize_t end) except -2
