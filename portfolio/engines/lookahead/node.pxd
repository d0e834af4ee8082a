from libcpp.vector cimport vector

cdef class Node:
    cdef vector[vector[unsigned short]] clauses
    cdef vector[int] filled
    cdef vector[int] lengths
    cdef vector[int] free
    cdef vector[float] weights, creates

    cdef void weigh(self, float *previous, float *factors, float *sums) noexcept

cdef bint narrow(Node node, Node parent, unsigned char *states) except? -1
