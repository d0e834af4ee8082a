from libc.stdint cimport int64_t, uint64_t
from libcpp.vector cimport vector

cdef class Echelon:
    cdef readonly list variables
    cdef vector[int] columns, pivots
    cdef vector[uint64_t] rows
    cdef int width, words
    cdef readonly int64_t ticks
    cdef readonly bint inconsistent

    cdef void add_row(self, uint64_t *target, uint64_t *source, int first) noexcept

    cdef inline uint64_t *row(self, int column) noexcept:
        return self.rows.data() + <int64_t>self.pivots[column] * self.words
