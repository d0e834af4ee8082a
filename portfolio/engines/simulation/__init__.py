"""Tries every input of a circuit that has few: small miters, factoring, short keys."""

from typing import Annotated, NamedTuple

from portfolio.cnf.answer import UNSATISFIABLE, Answer, give_up, satisfied_by
from portfolio.engines import Job, Traits
lazy from portfolio.engines.simulation.circuit import Circuit
lazy from portfolio.engines.simulation.closure import Closure, fewest_inputs
lazy from portfolio.engines.simulation.program import compiled
lazy from portfolio.engines.simulation.sweep import Sweep
lazy from portfolio.search.propagator import Propagator

TRAITS = Traits(version=1)

MAX_LITERALS = 500_000
MAX_OCCURRENCES = 60  # of the mean variable
MAX_INPUTS = 40
GATES_PER_INPUT = 4  # at least, unless the inputs are as few as the next
FEW_INPUTS = 16


class Options(NamedTuple):
    sweep_ticks: Annotated[int, 0, 2**60] = 5_000_000_000


def solve(job: Job, options: Options) -> Answer:
    if job.formula.literal_count > MAX_LITERALS:
        return give_up("the formula is too large to simulate")
    if job.formula.literal_count > MAX_OCCURRENCES * job.formula.variables:
        return give_up("the formula is too dense to be a circuit")

    units = Propagator(job.formula.normalised())
    if units.refuted:
        return UNSATISFIABLE
    closure = Closure(units.residual(0))
    gates = job.formula.variables - len(closure)
    inputs = fewest_inputs(closure, min(max(gates // GATES_PER_INPUT, FEW_INPUTS), MAX_INPUTS))
    if inputs is None:
        return give_up("the formula is no circuit with few inputs")

    circuit = Circuit(inputs, closure.definitions())
    program = compiled(circuit)
    sweep = Sweep(program, job.seed)
    if sweep.estimate() > options.sweep_ticks:
        return give_up("the inputs are too many to try")
    if (values := sweep.search()) is None:
        return UNSATISFIABLE
    return satisfied_by(units.model(circuit.model(dict(zip(program.inputs, values, strict=True)))))
