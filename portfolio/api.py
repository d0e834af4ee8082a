"""The Python interface. All work happens in a host process, so any thread can call and stop it."""

import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from portfolio.cnf.dimacs import read
from portfolio.cnf.instance import Instance, from_clauses, named_model
from portfolio.dispatch import solving
from portfolio.dispatch.lineup import Lineup, PathLike
from portfolio.dispatch.request import Event, Request, Solution, checked
from portfolio.errors import FormulaError, ModelError, PortfolioError
from portfolio.solvers import host
from portfolio.solvers.processes import Supervisor
lazy from portfolio.dispatch import prediction
lazy from portfolio.dispatch.prediction import Prediction
lazy from portfolio.features.extraction import Features, extract, known_groups
lazy from portfolio.search.surveyor import RULES, Surveyor

# A path, clauses of DIMACS literals, or a `pysat.formula.CNF`.
FormulaLike = PathLike | Iterable[Iterable[int]]


class Result(NamedTuple):
    satisfiable: bool | None  # None: no answer, and `reason` says why
    model: list[int] | None  # a literal for each variable, checked against the formula
    solver: str | None
    timeline: tuple[Event, ...]
    seconds: float
    reason: str
    notes: tuple[str, ...]

    def __bool__(self) -> bool:
        raise TypeError("a Result has no truth value; ask for its `satisfiable`")


class Bias(NamedTuple):
    """The share of solutions in which a variable is held true, held false, or free."""

    positive: float
    negative: float
    unconstrained: float


class Portfolio:
    """Loads the configuration and the model once. Threads may share it."""

    def __init__(self, config: PathLike | None = None, model: PathLike | None = None) -> None:
        lineup = Lineup(config, model)
        if model is not None and lineup.model is None:
            raise ModelError(f"there is no model at {lineup.path}")
        self._lineup = host.Shared(lineup.loaded())

    def solve(
        self,
        formula: FormulaLike,
        timeout: float | None = None,
        jobs: int = 1,
        proof: PathLike | None = None,
        *,
        solver: str | None = None,
        seed: int = 0,
        memory: int | None = None,
        relaxed: bool = False,
    ) -> Result:
        numbers = {"timeout": timeout, "jobs": jobs, "seed": seed, "memory": memory}
        request = Request(
            solver=solver,
            proof=None if proof is None else _absolute(proof),
            relaxed=relaxed,
            **{name: checked(name, value) for name, value in numbers.items() if value is not None},
        )
        found: Solution = host.call(solving.solve, self._lineup, _source(formula), request)
        satisfiable, values, reason = found.answer
        model = named_model(values, found.names) if satisfiable else None
        timeline, seconds = found.timeline, found.seconds
        return Result(satisfiable, model, found.solver, timeline, seconds, reason, found.notes)

    def predict(self, formula: FormulaLike, *, seed: int = 0, relaxed: bool = False) -> Prediction:
        return host.call(_predict, self._lineup, _source(formula), checked("seed", seed), relaxed)


def solve(
    formula: FormulaLike,
    timeout: float | None = None,
    jobs: int = 1,
    proof: PathLike | None = None,
    *,
    solver: str | None = None,
    seed: int = 0,
    memory: int | None = None,
    relaxed: bool = False,
    config: PathLike | None = None,
    model: PathLike | None = None,
) -> Result:
    return Portfolio(config, model).solve(
        formula, timeout, jobs, proof, solver=solver, seed=seed, memory=memory, relaxed=relaxed
    )


def predict(
    formula: FormulaLike,
    *,
    seed: int = 0,
    relaxed: bool = False,
    config: PathLike | None = None,
    model: PathLike | None = None,
) -> Prediction:
    return Portfolio(config, model).predict(formula, seed=seed, relaxed=relaxed)


def extract_features(
    formula: FormulaLike,
    groups: Iterable[str] | None = None,
    *,
    seed: int = 0,
    relaxed: bool = False,
) -> Features:
    """All groups by default."""
    names = None if groups is None else [groups] if isinstance(groups, str) else list(groups)
    return host.call(_extract, _source(formula), names, checked("seed", seed), relaxed)


def survey(
    formula: FormulaLike, rule: str = "emsp-g", *, seed: int = 0, relaxed: bool = False
) -> dict[int, Bias]:
    """Each variable's bias over the solutions, by one of VARSAT's estimators."""
    return host.call(_survey, _source(formula), rule, checked("seed", seed), relaxed)


def _absolute(path: PathLike) -> str:
    return os.path.join(os.getcwd(), os.fsdecode(path))


def _source(formula: Any) -> str | Instance:
    if isinstance(formula, str | bytes | os.PathLike):
        return _absolute(formula)  # type: ignore[arg-type]
    if getattr(formula, "atmosts", None) or hasattr(formula, "soft"):
        raise FormulaError("cardinality constraints and soft clauses must be encoded as clauses")
    if not isinstance(clauses := getattr(formula, "clauses", formula), Iterable):
        raise FormulaError(f"expected a path or clauses, found {type(formula).__name__}")
    return from_clauses(clauses, getattr(formula, "nv", 0))


def _instance(source: str | Instance, relaxed: bool) -> Instance:
    return read(source, relaxed) if isinstance(source, str) else source


def _predict(
    _: Supervisor, lineup: Lineup, source: str | Instance, seed: int, relaxed: bool
) -> Prediction:

    return prediction.predict(lineup, _instance(source, relaxed).formula, seed)


def _extract(
    _: Supervisor, source: str | Instance, groups: list[str] | None, seed: int, relaxed: bool
) -> Features:

    return extract(_instance(source, relaxed).formula, known_groups(groups), seed)


def _survey(
    _: Supervisor, source: str | Instance, rule: str, seed: int, relaxed: bool
) -> dict[int, Bias]:

    if str(rule).lower() not in RULES:
        raise PortfolioError(f"unknown rule {rule!r}; choose from: {', '.join(RULES)}")
    formula, names, _warnings = _instance(source, relaxed)
    surveyor = Surveyor(formula.normalised(), rule.lower(), seed)
    surveyor.converge()
    biases = memoryview(surveyor.buffer()).cast("d")
    return {
        name: Bias(plus, minus, max(0.0, round(1 - plus - minus, 11)))
        for name, plus, minus in zip(names[1:], biases[2::2], biases[3::2], strict=True)
    }
