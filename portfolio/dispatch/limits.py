"""The limits of a solve: time, signals and memory."""

import os
import resource
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf

from portfolio.solvers.processes import STOP_SIGNALS

MEMORY_SHARE = 0.9  # of the machine's or the container's
CPU_MARGIN = 0.3  # seconds in which to end the solvers and answer


class Interrupted(BaseException):
    """The time is up, or a signal came."""


@contextmanager
def interruptible(seconds: float) -> Iterator[None]:
    """In a main thread: raise `Interrupted` once at most, and never after the block."""
    try:
        for number in STOP_SIGNALS:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, _interrupt)
        if seconds < 1e8:
            signal.setitimer(signal.ITIMER_REAL, max(seconds, 1e-6))
        yield
    finally:
        disarm()


def disarm() -> None:
    """Let signals pass from here on, so that an answer is given whole."""
    signal.setitimer(signal.ITIMER_REAL, 0)
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is _interrupt:
            signal.signal(number, lambda *_: None)


def _interrupt(number: int, _: object) -> None:
    disarm()
    timed = number in (signal.SIGALRM, signal.SIGXCPU)
    raise Interrupted("the time is up" if timed else f"got {signal.Signals(number).name}")


def cpu_limit() -> float:
    """`ulimit -t` binds each process alone; we hold all of them together to it."""
    soft, _ = resource.getrlimit(resource.RLIMIT_CPU)
    return inf if soft == resource.RLIM_INFINITY else soft - CPU_MARGIN


def memory_limit(root: str = "/sys/fs/cgroup") -> int:
    """In bytes: most of the machine's memory, or of the least limit on our control groups."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    with suppress(OSError), open("/proc/self/cgroup") as groups:
        for line in groups:
            steps = line.strip().split(":", 2)[-1].split("/")
            for depth in range(1, len(steps) + 1):
                for top, name in ((".", "memory.max"), ("memory", "memory.limit_in_bytes")):
                    path = os.path.join(root, top, *steps[:depth], name)
                    with suppress(OSError, ValueError), open(path) as file:
                        limits.append(int(file.read()))
    return int(MEMORY_SHARE * min(limits))
