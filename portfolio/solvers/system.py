"""Linux calls that the standard library lacks."""

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.portfolio.solvers import linux
from cython.cimports.posix.mman import MADV_HUGEPAGE, madvise

HUGE_PAGE = cython.declare(cython.size_t, 2 << 20)
HEAP = cython.declare(cython.size_t, 1 << 30)
LARGEST_IN_HEAP = 32 << 20  # a larger block gets a mapping of its own, which can grow in place
MOST_MAPPINGS = 65536  # glibc's default


def adopt_orphans() -> None:
    """Stay the ancestor of every process that this one starts, daemons too."""
    linux.prctl(linux.PR_SET_CHILD_SUBREAPER, cython.cast(cython.ulong, 1))


def use_huge_pages() -> None:
    """Ask for them under the next gigabyte of the heap, since propagation misses the TLB often.

    Until it is used, that gigabyte is address space only. A refusal changes nothing.
    """
    linux.mallopt(linux.M_TRIM_THRESHOLD, INT_MAX)
    linux.mallopt(linux.M_MMAP_THRESHOLD, LARGEST_IN_HEAP)
    linux.mallopt(linux.M_MMAP_MAX, 0)
    if block := malloc(HEAP):
        start = (cython.cast(cython.size_t, block) + HUGE_PAGE) & ~(HUGE_PAGE - 1)
        madvise(cython.cast(cython.p_void, start), HEAP - HUGE_PAGE, MADV_HUGEPAGE)
        free(block)
    linux.mallopt(linux.M_MMAP_MAX, MOST_MAPPINGS)
