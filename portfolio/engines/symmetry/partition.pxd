from libc.stdint cimport int64_t, uint64_t
from libcpp.vector cimport vector

from portfolio.cnf.formula cimport Formula

cdef class Partition:
    cdef int literals
    cdef vector[int] neighbours, elements, places, cells, sizes, touched, splits
    cdef vector[int] queue, affected, splitter
    cdef vector[int64_t] starts
    cdef vector[unsigned int] counts
    cdef vector[uint64_t] sorting
    cdef vector[char] queued
    cdef uint64_t trace
    cdef readonly int64_t ticks

    cdef int connect(self, Formula formula)
    cdef int refine(self)
    cdef int split(self, int cell)
    cdef int cut(self, int cell, int start)
    cdef int individualise(self, int code)
    cdef void undo(self, size_t splits) noexcept
