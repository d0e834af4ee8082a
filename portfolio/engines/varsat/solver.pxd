from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from portfolio.search.cdcl cimport Cdcl
from portfolio.search.ranking cimport Ranked
from portfolio.search.surveyor cimport Surveyor

cdef class Varsat(Cdcl):
    cdef object options
    cdef Surveyor surveyor
    cdef readonly int64_t survey_ticks
    cdef int64_t surveyed_reductions, round_end, vivified_at
    cdef double share
    cdef bint surveying
    cdef vector[Ranked] block
    cdef size_t block_taken

    cdef bint restarting(self) noexcept
    cdef bint surveys_due(self) noexcept
    cdef int restart(self)
    cdef int reduce(self)
    cdef int start_round(self)
    cdef int decide(self)
    cdef int choose_block(self)
    cdef bint fails_first(self)
