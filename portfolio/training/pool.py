"""Spreads work over this machine's cores or over a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import RLock
from typing import Any, Self, TypeVar
lazy import warnings

from tqdm import tqdm

from portfolio.errors import PortfolioError
from portfolio.solvers import host

T = TypeVar("T")
Item = TypeVar("Item")

# The default lock is a named semaphore, which the command's quick exit would leave behind.
tqdm.set_lock(RLock())


class Pool:
    """`each` gives every item a thread, which hands the heavy work to `call` and waits."""

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        self._client = _connect(scheduler) if scheduler else None
        self._closed = False
        self.is_remote = self._client is not None
        cluster_threads = sum(self._client.nthreads().values()) if self._client else 0
        self._threads = ThreadPoolExecutor(jobs or cluster_threads or 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._client:
            self._client.close()
        host.close_all()

    def call(self, function: Callable[..., T], *args: object) -> T:
        """`function(supervisor, ...)` on some machine. Dask repeats it if that machine is lost."""
        if self._closed:
            raise PortfolioError("the work was stopped")
        if self._client is None:
            return host.call(function, *args)
        return self._client.submit(host.call, function, *args, pure=False).result()

    def each(self, task: Callable[[Item], T], items: Sequence[Item], label: str) -> Iterator[T]:
        """Results as they come, under a progress bar."""
        futures = [self._threads.submit(task, item) for item in items]
        done = tqdm(as_completed(futures), label, len(items), unit="formula", smoothing=0.02)
        with done:
            for future in done:
                yield future.result()


def _connect(address: str) -> Any:

    try:
        from distributed import Client
    except ImportError:
        raise PortfolioError("--scheduler needs Dask: install the extra 'cluster'") from None
    # Formulas travel inside their tasks, so that workers need no shared disk.
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PortfolioError(f"no Dask scheduler at {address}: {error}") from None
