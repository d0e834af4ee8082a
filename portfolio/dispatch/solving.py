"""The path of one formula, from a file to a verified answer or to a prediction."""

import os
import time

from portfolio.cnf.answer import give_up
from portfolio.cnf.dimacs import read
from portfolio.cnf.instance import Instance
from portfolio.dispatch.execute import Dispatcher, Watcher
from portfolio.dispatch.limits import Interrupted, interruptible
from portfolio.dispatch.lineup import Lineup
from portfolio.dispatch.request import Request, Solution
from portfolio.errors import ProofError
from portfolio.solvers.processes import Supervisor


def solve(
    supervisor: Supervisor,
    lineup: Lineup,
    source: str | Instance,
    request: Request,
    watcher: Watcher | None = None,
) -> Solution:
    """Runs in a process that is a supervisor, whose signals it takes over."""
    if isinstance(source, str) and request.proof and _is_same_file(source, request.proof):
        raise ProofError(f"{request.proof}: the proof would overwrite the formula")
    dispatcher = Dispatcher(supervisor, lineup, request, watcher)
    instance = answer = None
    try:
        with interruptible(request.timeout):
            instance = read(source, request.relaxed) if isinstance(source, str) else source
            answer = dispatcher.run(instance)
    except Interrupted as reason:
        answer = answer or give_up(str(reason))
    finally:
        dispatcher.close()
    odds = dispatcher.now.odds
    estimates = odds.estimates() if odds else {}
    return Solution(
        answer,
        instance.names if instance else (),
        dispatcher.winner if answer.satisfiable is not None else None,
        time.monotonic() - dispatcher.started,
        tuple(dispatcher.timeline),
        (*(instance.warnings if instance else ()), *lineup.notes),
        odds.satisfiable if odds else None,
        {name: estimates[name] for name in dispatcher.policy.members if name in estimates},
    )


def _is_same_file(one: str, other: str) -> bool:
    return os.path.isfile(one) and os.path.isfile(other) and os.path.samefile(one, other)
