cdef extern from "<sys/prctl.h>":
    int prctl(int option, unsigned long value)
    int PR_SET_CHILD_SUBREAPER

cdef extern from "<malloc.h>":
    int mallopt(int parameter, int value)
    int M_MMAP_MAX, M_MMAP_THRESHOLD, M_TRIM_THRESHOLD
