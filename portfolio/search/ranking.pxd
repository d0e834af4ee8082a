from libcpp.algorithm cimport nth_element, sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

ctypedef pair[double, int] Ranked

cdef inline int keep_lowest(vector[Ranked] *items, size_t count) except -1:
    count = min(count, items.size())
    nth_element(items.data(), items.data() + count, items.data() + items.size())
    items.resize(count)
    sort(items.begin(), items.end())
    return 0
