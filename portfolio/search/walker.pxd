from libc.stdint cimport int64_t, uint64_t
from libcpp.vector cimport vector

from portfolio.cnf.formula cimport Formula
from portfolio.cnf.occurrences cimport Occurrences

cdef class Walker:
    cdef Formula formula
    cdef Occurrences occurrences
    cdef uint64_t random
    cdef vector[unsigned char] values
    cdef vector[uint64_t] support
    cdef vector[int] unsatisfied
    cdef vector[int] gained, made, lost
    cdef int gained_count, lost_count
    cdef vector[int] break_count
    cdef readonly int unsatisfied_count
    cdef readonly int64_t flips
    cdef readonly int64_t ticks

    cdef int pick(self) noexcept
    cdef void flip(self, int code) noexcept
    cdef void recount(self) noexcept
