from libc.stdint cimport int64_t
from libcpp.vector cimport vector

cdef class Formula:
    cdef public int variables
    cdef vector[int] literals
    cdef vector[int64_t] starts
    cdef Formula normal

    cdef append(self, int *codes, int64_t size)

    cdef inline int count(self) noexcept:
        return self.starts.size() - 1

    cdef inline int size(self, int clause) noexcept:
        return self.starts[clause + 1] - self.starts[clause]

    cdef inline int *begin(self, int clause) noexcept:
        return self.literals.data() + self.starts[clause]
