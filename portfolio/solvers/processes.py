"""The one module that starts, suspends and ends processes.

A single-threaded supervisor forks each worker into a process group of its own. A guardian
process, never suspended, outlives a killed supervisor and ends what it left: a stopped worker
cannot watch for itself, and PR_SET_PDEATHSIG misses grandchildren.
"""

import gc
import marshal
import os
import select
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Self
lazy import shutil
lazy import subprocess
lazy import threading

lazy import psutil

from portfolio.errors import PortfolioError
from portfolio.solvers.system import adopt_orphans, use_huge_pages

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGALRM, signal.SIGXCPU)
OUT_OF_MEMORY = "out of memory"


class Worker:
    """A task in a process. Once `done`, it has a `result` or else a `failure`."""

    def __init__(self, pid: int, pipe: int, spawns: bool, litter: Sequence[str]) -> None:
        self.pid = pid
        self.pipe = pipe
        self.spawns = spawns
        self.litter = tuple(litter)
        self.done = False
        self.result: Any = None
        self.failure = ""
        self._received = bytearray()
        self._banked = 0.0
        self._since: float | None = time.monotonic()

    @property
    def running(self) -> bool:
        return self._since is not None

    @property
    def seconds(self) -> float:
        """Wall time, without the time spent suspended."""
        return self._banked + (0 if self._since is None else time.monotonic() - self._since)

    def suspend(self) -> None:
        if self.running:
            _signal_family(self.pid, signal.SIGSTOP, self.spawns)
            self._stop_clock()

    def resume(self) -> None:
        if not self.running and not self.done:
            self._since = time.monotonic()
            _signal_family(self.pid, signal.SIGCONT, self.spawns)

    def memory(self) -> int:
        """Resident bytes of the worker and its descendants, less the files that they map."""
        pages = 0
        for pid in [self.pid, *(_descendants(self.pid) if self.spawns else ())]:
            # Importing psutil would take as long as many a solve.
            with suppress(OSError), open(f"/proc/{pid}/statm", "rb") as file:
                _, resident, shared, *_ = map(int, file.read().split())
                pages += resident - shared
        return pages * os.sysconf("SC_PAGE_SIZE")

    def _stop_clock(self) -> None:
        self._banked, self._since = self.seconds, None

    def _receive(self) -> None:
        if chunk := os.read(self.pipe, 1 << 20):
            self._received += chunk
            return
        self._stop_clock()
        self.done = True
        try:
            self.result, self.failure = marshal.loads(self._received)
        except EOFError, ValueError:
            death = os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOWAIT)
            assert death is not None
            killed = death.si_code != os.CLD_EXITED
            self.failure = describe_exit(-death.si_status if killed else death.si_status)


class Supervisor:
    """Owns workers. Leaving its `with` block, or dying in any way, ends them all."""

    def __init__(self) -> None:
        self._workers: list[Worker] = []
        reader, self._lifeline = os.pipe()
        with _signals_held():
            self._guardian = _fork(lambda: _guard(reader), keep=[reader])
        os.close(reader)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end_all()
        os.close(self._lifeline)
        os.waitpid(self._guardian, 0)

    def start(
        self, task: Callable[[], object], spawns: bool = False, litter: Sequence[str] = ()
    ) -> Worker:
        """Run `task`, which returns plain values that `marshal` takes.

        `spawns` says that it starts programs, which may leave its process group. The paths in
        `litter` are removed when it ends.
        """
        reader, writer = os.pipe()

        def work() -> None:
            # It enlists itself while it still holds the lifeline, so no worker goes unguarded.
            os.write(self._lifeline, marshal.dumps((os.getpid(), (spawns, tuple(litter)))))
            os.close(self._lifeline)
            _work(task, writer, spawns)

        with _signals_held():
            worker = Worker(_fork(work, keep=[writer, self._lifeline]), reader, spawns, litter)
            self._workers.append(worker)
            os.close(writer)
        return worker

    def wait(self, workers: Sequence[Worker], seconds: float | None) -> Worker | None:
        """The first of `workers` to be done within `seconds`."""
        deadline = None if seconds is None else time.monotonic() + seconds
        by_pipe = {worker.pipe: worker for worker in workers}
        poll = select.poll()
        for pipe in by_pipe:
            poll.register(pipe, select.POLLIN)
        while True:
            left = None if deadline is None else min(max(0.0, deadline - time.monotonic()), 1e6)
            if not (events := poll.poll(None if left is None else 1000 * left)):
                return None
            for pipe, _ in events:
                by_pipe[pipe]._receive()
                if by_pipe[pipe].done:
                    return by_pipe[pipe]

    def end_all(self) -> None:
        self.end(*self._workers)

    def end(self, *workers: Worker) -> None:
        with _signals_held():
            ending = [worker for worker in workers if worker in self._workers]
            for worker in ending:
                worker._stop_clock()
                _kill_family(worker.pid, worker.spawns)
            for worker in ending:
                # Struck off before it is reaped, so the guardian never holds a reusable pid.
                os.waitid(os.P_PID, worker.pid, os.WEXITED | os.WNOWAIT)
                _remove(worker.litter)
                os.write(self._lifeline, marshal.dumps((worker.pid, None)))
                os.waitpid(worker.pid, 0)
                os.close(worker.pipe)
                self._workers.remove(worker)


def run_program(arguments: Sequence[str], read: Callable[[Any], Any]) -> tuple[Any, int]:
    """From a worker that `spawns`: run a program; give `read`'s view of its output, and its exit.

    A child that the program leaves behind may hold the pipe open, so the output ends when the
    program does. An error that `read` raises is returned in place of its view.
    """

    program = subprocess.Popen(arguments, stdout=subprocess.PIPE)

    def end_stragglers() -> None:
        program.wait()
        for pid in _descendants(os.getpid()):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    threading.Thread(target=end_stragglers, daemon=True).start()
    try:
        view = read(program.stdout)
    except PortfolioError as error:
        view = error
    assert program.stdout is not None
    program.stdout.close()
    return view, program.wait()


def scratch_path(folder: str | None = None) -> str:
    """A new name for a worker's litter, in the temporary folder by default."""
    folder = (os.environ.get("TMPDIR") or "/tmp") if folder is None else folder
    return os.path.abspath(os.path.join(folder, f".portfolio-{os.urandom(8).hex()}"))


def describe_exit(code: int) -> str:
    return f"exit code {code}" if code >= 0 else f"signal {-code} ({signal.strsignal(-code)})"


@contextmanager
def _signals_held() -> Iterator[None]:
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _fork(body: Callable[[], None], keep: Sequence[int]) -> int:
    """Run `body` in a new process group, with no open file but /dev/null and those to `keep`."""
    if pid := os.fork():
        with suppress(ProcessLookupError):
            os.setpgid(pid, pid)
        return pid
    try:
        os.setpgid(0, 0)
        gc.freeze()  # The parent's garbage may own descriptors that are closed below.
        null = os.open(os.devnull, os.O_RDWR)
        for standard in {0, 1, 2} - set(keep):
            os.dup2(null, standard)
        # `os.closerange` tries every number in turn on builds that lack the system call.
        for number in {*map(int, os.listdir("/proc/self/fd"))} - {0, 1, 2, *keep}:
            with suppress(OSError):  # the listing's own
                os.close(number)
        body()
    finally:
        os._exit(0)


def _work(task: Callable[[], Any], pipe: int, spawns: bool) -> None:
    signal.setitimer(signal.ITIMER_REAL, 0)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    with suppress(OSError), open("/proc/self/oom_score_adj", "wb") as score:
        score.write(b"1000")  # When the kernel must kill for memory, let it take a solver.
    use_huge_pages()
    if spawns:
        adopt_orphans()
        # The kernel hangs up on a stopped group whose supervisor has died.
        signal.signal(signal.SIGHUP, lambda *_: None)
    try:
        report = marshal.dumps((task(), ""))
    except MemoryError:
        report = marshal.dumps((None, OUT_OF_MEMORY))
    except Exception as error:
        expected = isinstance(error, PortfolioError | OSError)
        report = marshal.dumps((None, str(error) if expected else repr(error)))
    with suppress(BrokenPipeError), open(pipe, "wb") as file:
        file.write(report)
    while spawns:  # Its descendants can be found only while it lives.
        signal.pause()


def _guard(lifeline: int) -> None:
    """Keep the list of workers until the supervisor's end of the pipe closes; then end them."""
    charges: dict[int, tuple[bool, tuple[str, ...]] | None] = {}
    with open(lifeline, "rb") as messages, suppress(EOFError):
        while True:
            pid, charges[pid] = marshal.load(messages)
            if charges[pid] is None:
                del charges[pid]
    for pid, charge in charges.items():
        if charge:
            _kill_family(pid, charge[0])
    for charge in filter(None, charges.values()):
        _remove(charge[1])


def _descendants(pid: int) -> list[int]:

    try:
        return [child.pid for child in psutil.Process(pid).children(recursive=True)]
    except psutil.Error:
        return []


def _signal_family(leader: int, number: int, spawns: bool) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, number)
    for pid in _descendants(leader) if spawns else ():
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def _kill_family(leader: int, spawns: bool) -> None:
    if spawns:
        # Stopped first, so that none forks unseen; the leader last, as it adopts the orphans.
        _signal_family(leader, signal.SIGSTOP, spawns)
        for pid in _descendants(leader):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    _signal_family(leader, signal.SIGKILL, spawns=False)


def _remove(paths: Sequence[str]) -> None:
    for path in filter(os.path.lexists, paths):
        with suppress(OSError):
            shutil.rmtree(path) if os.path.isdir(path) else os.unlink(path)
