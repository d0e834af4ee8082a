from libcpp.vector cimport vector

cdef class ActivityHeap:
    cdef vector[double] activity
    cdef vector[int] heap, places
    cdef int size
    cdef double increment

    cdef void insert(self, int variable) noexcept
    cdef int pop(self) noexcept
    cdef void bump(self, int variable, double weight) noexcept
    cdef void decay(self, double factor) noexcept
    cdef void sift_up(self, int variable, int place) noexcept
