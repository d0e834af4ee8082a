"""A supervisor in a process of its own, for callers that must not fork.

Forking a program that has threads can deadlock, and `multiprocessing` refuses children inside a
pool. A host is started with `subprocess`, is kept, and runs one pickled call at a time. It dies
with its caller: the kernel sends it SIGIO when the caller's end of a pipe closes.
"""

import atexit
import fcntl
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Concatenate, ParamSpec, TypeVar

from portfolio.errors import PortfolioError
from portfolio.solvers.processes import Supervisor, describe_exit

P = ParamSpec("P")
T = TypeVar("T")

BOOT = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from portfolio.solvers.host import serve; serve(int(sys.argv[1]))"
)
_idle: list["Host"] = []
_all: set["Host"] = set()


def call(
    function: Callable[Concatenate[Supervisor, P], T], *args: P.args, **keywords: P.kwargs
) -> T:
    """`function(supervisor, ...)` in a host that no other thread is using."""
    request = pickle.dumps((function, args, keywords), pickle.HIGHEST_PROTOCOL)
    try:
        host = _idle.pop()
    except IndexError:
        host = Host()
    try:
        result, error = host.exchange(request)
    except BaseException:
        host.close()
        raise
    _idle.append(host)
    if error is not None:
        raise error
    return result


@atexit.register
def close_all() -> None:
    """End every host, and with them their solvers. Calls under way raise an error."""
    _idle.clear()
    for host in list(_all):
        host.close()


class Host:
    def __init__(self) -> None:
        watched, self._lifeline = os.pipe()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", BOOT, str(watched), *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[watched],
            start_new_session=True,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )
        os.close(watched)
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        _all.add(self)

    def exchange(self, request: bytes) -> tuple[Any, Exception | None]:
        try:
            self._requests.write(request)
            self._requests.flush()
            return pickle.load(self._replies)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            ending = describe_exit(self._process.wait())
            raise PortfolioError(f"the solvers' supervisor ended with {ending}") from None

    def close(self) -> None:
        with suppress(KeyError):
            _all.remove(self)
            self._process.kill()
            self._process.wait()
            os.close(self._lifeline)
            self._replies.close()
            with suppress(OSError):
                self._requests.close()

    def disown(self) -> None:
        """In a forked child: let go of the parent's pipes, and never wait for its host."""
        null = os.open(os.devnull, os.O_RDWR)
        for pipe in (self._requests, self._replies):
            os.dup2(null, pipe.fileno(), inheritable=False)
        os.close(null)
        os.close(self._lifeline)
        self._process.returncode = 0


def _after_fork() -> None:
    for host in _all:
        host.disown()
    _disowned.extend(_all)
    _all.clear()
    _idle.clear()


_disowned: list[Host] = []  # kept, since closing a pipe takes a lock that a lost thread may hold
os.register_at_fork(after_in_child=_after_fork)


def serve(lifeline: int) -> None:
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    with Supervisor() as supervisor, suppress(EOFError, BrokenPipeError):
        while True:
            function, args, keywords = pickle.load(sys.stdin.buffer)
            try:
                reply = function(supervisor, *args, **keywords), None
            except Exception as error:
                reply = None, error
            pickle.dump(reply, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
            sys.stdout.buffer.flush()
            del args, keywords, reply
