from libc.stdint cimport int64_t
from libcpp.vector cimport vector

cdef class Occurrences:
    cdef vector[int] clauses
    cdef vector[int64_t] starts

    cdef inline int size(self, int code) noexcept:
        return self.starts[code + 1] - self.starts[code]

    cdef inline int *begin(self, int code) noexcept:
        return self.clauses.data() + self.starts[code]
