"""A supervisor in a process of its own, for callers that must not fork.

Forking a program that has threads can deadlock, and `multiprocessing` refuses children inside a
pool. A host is started with `subprocess`, is kept, and runs one pickled call at a time. It dies
with its caller: the kernel sends it SIGIO when the caller's end of a pipe closes.
"""

import atexit
import fcntl
import hashlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from portfolio.errors import PortfolioError, as_ours
from portfolio.solvers.processes import Supervisor, describe_exit

T = TypeVar("T")

BOOT = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from portfolio.solvers.host import serve; serve(int(sys.argv[1]))"
)
_idle: list[Host] = []
_all: set[Host] = set()


class Shared:
    """A large argument that a host keeps until the next one, so that it is sent only once."""

    def __init__(self, value: object) -> None:
        self.data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        self.key = hashlib.sha256(self.data).digest()


def call[T](function: Callable[..., T], *args: object) -> T:
    """`function(supervisor, *args)` in a host that no other thread is using.

    The first argument may be `Shared`; the function then gets its value.
    """
    try:
        host = _idle.pop()
    except IndexError:
        host = Host()
    try:
        result, error = host.exchange(function, args)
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
        self._kept = b""
        _all.add(self)

    def exchange(self, function: object, args: tuple[Any, ...]) -> tuple[Any, Exception | None]:
        shared = None  # else the value's pickle, which is left out if the host has it
        if args and isinstance(args[0], Shared):
            shared = b"" if args[0].key == self._kept else args[0].data
            self._kept, args = args[0].key, args[1:]
        request = pickle.dumps((function, shared, args), pickle.HIGHEST_PROTOCOL)
        try:
            self._requests.write(request)
            self._requests.flush()
            return pickle.load(self._replies)
        except EOFError, OSError, ValueError, pickle.UnpicklingError:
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
    kept = None
    reply: tuple[object, Exception | None]
    with Supervisor() as supervisor, suppress(EOFError, BrokenPipeError):
        while True:
            function, shared, args = pickle.load(sys.stdin.buffer)
            kept = pickle.loads(shared) if shared else kept
            try:
                reply = function(supervisor, *(args if shared is None else (kept, *args))), None
            except Exception as error:
                reply = None, as_ours(error)
            pickle.dump(reply, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
            sys.stdout.buffer.flush()
            del args, reply
