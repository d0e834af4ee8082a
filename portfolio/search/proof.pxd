from libc.stdint cimport int64_t
from libcpp.vector cimport vector

cdef class Proof:
    cdef object file
    cdef vector[unsigned char] buffer
    cdef int64_t filled

    cdef int add(self, int *codes, int size)
    cdef int delete(self, int *codes, int size)
    cdef int record(self, char tag, int *codes, int size)
