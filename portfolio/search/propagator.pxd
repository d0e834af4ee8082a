from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from portfolio.cnf.formula cimport Formula
from portfolio.search.arena cimport Clause, Watch

cdef class Propagator:
    cdef readonly int variables
    cdef readonly bint refuted
    cdef readonly int64_t ticks
    cdef readonly int assigned
    cdef int propagated
    cdef vector[int] arena
    cdef vector[vector[Watch]] watches
    cdef vector[signed char] values
    cdef vector[int] levels, reasons, trail, decisions

    cdef int allocate(self, int *codes, int size, int glue)
    cdef int watch(self, int reference)
    cdef int propagate(self)
    cdef int assume(self, int code)
    cdef bint try_literal(self, int code)
    cdef void backtrack(self, int level) noexcept
    cpdef Formula residual(self, int max_glue)

    cdef inline int level(self) noexcept:
        return self.decisions.size()

    cdef inline Clause *clause(self, int reference) noexcept:
        return <Clause *>(self.arena.data() + reference)

    cdef inline void assign(self, int code, int reason) noexcept:
        self.values[code] = 1
        self.values[code ^ 1] = -1
        self.levels[code >> 1] = self.decisions.size()
        self.reasons[code >> 1] = reason
        self.trail[self.assigned] = code
        self.assigned += 1
