from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from portfolio.search.walker cimport Walker

cdef class Greedy(Walker):
    cdef vector[int] weights
    cdef vector[int64_t] scores
    cdef vector[int] improving
    cdef vector[char] listed
    cdef vector[int64_t] flipped_at
    cdef int improving_count
    cdef readonly int64_t minima

    cdef int best_improving(self) noexcept
    cdef int escape(self) noexcept
    cdef int random_unsatisfied_variable(self) noexcept
    cdef void reweigh(self, int clause, int change) noexcept
    cdef int first_weight(self) noexcept
