# How clauses and watches lie in memory.

cdef enum:
    NO_CLAUSE = -1
    HEADER_WORDS = 3

cdef struct Clause:
    int size
    int searched  # where the last search for a watch ended
    unsigned char glue  # 0 for a clause of the formula
    unsigned char used
    unsigned char vivified
    unsigned char garbage
    int literals[2]  # as many as `size`

cdef struct Watch:
    int blocker
    int reference  # complemented for a binary clause
