from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from portfolio.search.cdcl cimport Cdcl

cdef class GaussJordan(Cdcl):
    cdef vector[int] names, basics, totals, explanation
    cdef vector[uint64_t] rows, unassigned, true
    cdef int words

    cdef int propagate(self)
    cdef void make_basics_free(self) noexcept
    cdef int imply(self)
    cdef int explain(self, int index, int implied)
