"""`engine:` entries: our own engines, and the solvers that transforms hand on to."""

from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import Any, Literal, get_args, get_origin
lazy from pkgutil import iter_modules

from portfolio import engines
from portfolio.cnf.answer import Answer, give_up, satisfied_by
from portfolio.engines import Handoff, Job, Traits
from portfolio.solvers.base import EntryError, Solver, unknown


class Engine(Solver):
    kind = "engine"

    def __init__(self, target: object, options: Mapping[str, object], then: Solver | None) -> None:
        module = engine_module(target)
        self.target = str(target)
        self.traits: Traits = module.TRAITS
        self.options = _checked_options(module.Options, options)
        self.then = then
        self.proves = self.traits.proves
        self.gives_up = self.traits.gives_up
        self.spawns = then is not None and then.spawns
        able = {True: self.traits.satisfies, False: self.traits.refutes}
        self.answers = frozenset(verdict for verdict in able if able[verdict])

    def identity(self) -> str:
        then = f" then {self.then.fingerprint}" if self.then else ""
        return f"{self.target} {self.traits.version} {self.options._asdict()}{then}"

    def obstacle(self) -> str:
        return self.then.obstacle() if self.then else ""

    def preload(self) -> None:
        if self.then:
            self.then.preload()

    def glance(self, job: Job) -> Answer | None:
        glance = getattr(engine_module(self.target), "glance", None)
        return glance(job) if glance else None

    def solve(self, job: Job) -> Answer:
        result: Answer | Handoff = engine_module(self.target).solve(job, self.options)
        if isinstance(result, Answer):
            return result
        assert self.then is not None
        answer = self.then.solve(job._replace(formula=result.formula, proof=None))
        if answer.satisfiable is not None and answer.satisfiable not in self.then.answers:
            return give_up(f"that verdict of {self.then.name} does not count")
        if answer.satisfiable:
            complete = answer.model.translate(bytes(value == 1 for value in range(256)))
            return satisfied_by(result.restore(complete))
        return answer


def engine_module(name: object) -> ModuleType:
    path = f"{engines.__name__}.{name}"
    try:
        if isinstance(name, str) and name.isalnum():
            return import_module(path)
    except ModuleNotFoundError as error:
        if error.name != path:
            raise

    known = [module.name for module in iter_modules(engines.__path__)]
    raise EntryError("engine", unknown("engine", name, known))


def _checked_options(schema: Any, given: Mapping[str, Any]) -> Any:
    """Each field is a `Literal` of choices, a `bool`, or an `Annotated[number, low, high]`."""
    values = {}
    for name, value in given.items():
        if name not in schema._fields:
            raise EntryError(f"options.{name}", unknown("option", name, list(schema._fields)))
        annotation = schema.__annotations__[name]
        if annotation is bool:
            valid, expected = isinstance(value, bool), "true or false"
        elif get_origin(annotation) is Literal:
            valid = value in get_args(annotation)
            expected = f"one of {', '.join(get_args(annotation))}"
        else:
            declared, low, high = get_args(annotation)
            number = int if declared is int else float
            valid = type(value) in (int, number) and low <= value <= high
            expected = f"{'an integer' if number is int else 'a number'} from {low} to {high}"
            value = number(value) if valid else value
        if not valid:
            raise EntryError(f"options.{name}", f"expected {expected}, found {value!r}")
        values[name] = value
    return schema(**values)
