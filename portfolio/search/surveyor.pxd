from libc.stdint cimport int64_t, uint64_t
from libcpp.vector cimport vector

from portfolio.cnf.formula cimport Formula
from portfolio.cnf.occurrences cimport Occurrences

cdef class Surveyor:
    cdef Formula formula
    cdef Occurrences occurrences
    cdef int rule
    cdef uint64_t random
    cdef vector[double] biases, products
    cdef vector[int] degrees, free
    cdef readonly int64_t ticks

    cpdef randomise(self)
    cdef int survey(self, signed char *values, double tolerance, int max_sweeps)
    cdef int condition(self, signed char *values)
    cdef double update(self, int variable) noexcept
