from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

cdef class Subgroup:
    cdef vector[vector[int]] elements
    cdef vector[int] orbits, via, queue
    cdef uint64_t random

    cdef int stabilise(self, int code)
    cdef int *visit(self, int first)
    cdef vector[int] random_element(self)
