cdef extern from "<sys/prctl.h>":
    int prctl(int option, unsigned long value)
    int PR_SET_CHILD_SUBREAPER
