from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from portfolio.search.proof cimport Proof
from portfolio.search.propagator cimport Propagator

cdef class Learner(Propagator):
    cdef Proof proof
    cdef vector[int] learned, analyzed, marked
    cdef vector[char] marks
    cdef vector[int64_t] level_stamps
    cdef int64_t stamp
    cdef int logged_units

    cdef int analyze(self, int conflict)
    cdef int reduce_clauses(self)
    cdef int collect_garbage(self)
