from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from portfolio.cnf.formula cimport Formula

cdef class ClauseSet:
    cdef Formula formula
    cdef vector[int] table
    cdef uint64_t mask

    cdef int find(self, int *codes, int size) noexcept
