#!/usr/bin/env python3
"""A solver that misbehaves in one named way: faulty_solver.py FAULT FILE."""

import os
import signal
import sys
import time
from collections.abc import Callable


def hang() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(600)


def breed() -> None:
    """One child stays in the process group; an orphaned grandchild leaves it."""
    if os.fork() and not os.fork():
        os.setsid()
        if os.fork():
            os._exit(0)
    hang()


def flood() -> None:
    while True:
        print("c " + "x" * 10_000)


def hoard() -> None:
    held: list[bytes] = []
    while len(held) < 100:
        held.append(b"x" * (10 << 20))
        time.sleep(0.005)
    hang()


def say(text: str, then: Callable[[], object] = lambda: sys.exit(10)) -> Callable[[], None]:
    def act() -> None:
        print(text, flush=True)
        then()

    return act


def crash() -> None:
    os.kill(os.getpid(), signal.SIGKILL)


FAULTS: dict[str, Callable[[], None]] = {
    "hang": hang,
    "breed": breed,
    "flood": flood,
    "hoard": hoard,
    "crash": crash,
    "silence": say("c nothing"),
    "garbage": say("s SATISFIABLE\nv one two 0"),
    "half-model": say("s SATISFIABLE\nv 1"),
    "half-model-then-hang": say("s SATISFIABLE\nv 1", hang),
    "wrong-model": say("s SATISFIABLE\nv -1 -2 0"),
    "both-verdicts": say("s UNSATISFIABLE\ns SATISFIABLE\nv 0"),
    "unsat-then-crash": say("s UNSATISFIABLE", crash),
    "unknown": say("s UNKNOWN", sys.exit),
}

if __name__ == "__main__":
    FAULTS[sys.argv[1]]()
