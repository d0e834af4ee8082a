from libc.stdint cimport int64_t, uint64_t
from libcpp.vector cimport vector

from portfolio.search.activity cimport ActivityHeap
from portfolio.search.learner cimport Learner

cdef class Cdcl(Learner):
    cdef ActivityHeap order
    cdef vector[unsigned char] saved, target
    cdef uint64_t random
    cdef readonly bint satisfied
    cdef readonly int64_t conflicts, learned_literals
    cdef bint stable
    cdef int target_size
    cdef double fast_glue, slow_glue
    cdef int64_t restart_at, reduce_at, switch_at, mode_ticks
    cdef int64_t reductions, switches, luby_index, luby

    cdef int learn(self, int conflict)
    cdef bint restarting(self) noexcept
    cdef int restart(self)
    cdef int reduce(self)
    cdef bint switching(self) noexcept
    cdef int switch_mode(self)
    cdef int decide(self)
    cdef void remember_target(self) noexcept
