"""A fitted hierarchy: a classifier's output s joins the features x on their way to the experts."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

NEIGHBOURS = 96
OTHERS = 64  # components that stand for all the other training formulas
MISSING = -4.0  # where trees see a missing value: below every score
LOGISTIC_SCALE = 0.55  # of a logistic distribution with deviation 1


def sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


class Forecast(NamedTuple):
    """A mixture of K cases. Within a case the S solvers are independent.

    A solver gives up with probability `quits`, at the log-time `quit_time`. Otherwise it answers at
    a log-time that is logistic around `location`, which is infinite for "never".
    """

    weights: Array  # K
    satisfiable: Array  # K
    location: Array  # K × S, like the rest
    scale: Array
    quits: Array
    quit_time: Array

    def answered(self, times: Array) -> Array:
        """For each solver, case and log-time: the probability of an answer by then."""
        logits = (times - self.location.T[..., None]) / self.scale.T[..., None]
        return (1 - self.quits.T[..., None]) * sigmoid(logits)

    def only(self, solver: int) -> Self:
        return type(self)(*self[:2], *(table[:, [solver]] for table in self[2:]))

    def given_up(self, times: Array) -> Array:
        return self.quits.T[..., None] * sigmoid(5 * (times - self.quit_time.T[..., None]))


class Scaler(NamedTuple):
    """Maps each feature's training quantiles to normal scores, so no outlier has leverage."""

    knots: Array  # F × Q
    scores: Array

    def transform(self, features: Array) -> Array:
        """A missing value stays NaN."""
        scaled = np.empty(features.shape, np.float32)
        for column, values in enumerate(features.T):
            scaled[:, column] = np.interp(values, self.knots[column], self.scores[column])
        return scaled


class Logistic(NamedTuple):
    weights: Array  # the intercept comes last

    def logits(self, inputs: Array) -> Array:
        return np.nan_to_num(inputs) @ self.weights[:-1] + self.weights[-1]


def basis(inputs: Array, pairs: Array) -> Array:
    """φ(x): products of two inputs, where the input −1 is the constant 1."""
    padded = np.column_stack([np.nan_to_num(inputs), np.ones(len(inputs))])
    return padded[:, pairs[..., 0]] * padded[:, pairs[..., 1]]


class RidgeExperts(NamedTuple):
    """For each solver, an expert per class (UNSAT, SAT) and a gate that weighs them."""

    pairs: Array  # S × 2 × terms × 2
    weights: Array  # S × 2 × terms
    deviation: Array  # S × 2
    able: Array  # S × 2; a solver has no expert for a class that it cannot answer
    bounds: Array  # S × 2: the least and the most that is predicted
    gate: Logistic  # a column for each solver, as in the next
    quitting: Logistic
    quit_time: Array

    def by_class(self, inputs: Array) -> Array:
        means = (basis(inputs, self.pairs) * self.weights).sum(axis=-1)
        return means.clip(self.bounds[:, :1], self.bounds[:, 1:])

    def predict(self, inputs: Array) -> Array:
        means, gate = self.by_class(inputs), sigmoid(self.gate.logits(inputs))
        return gate * means[..., 1] + (1 - gate) * means[..., 0]

    def forecast(self, inputs: Array, doubt: float, _sharpness: float) -> Forecast:
        """One uniform draw chooses every solver's expert, and one normal draw shifts them all."""
        draws, shifts = (grid.reshape(-1, 1) for grid in np.mgrid[0.025:1:0.05, -1:2])
        means = np.where(self.able, self.by_class(inputs[None])[0], np.inf)
        chosen = (draws < sigmoid(self.gate.logits(inputs))).astype(int)
        solvers = np.arange(len(means))
        deviation = (1 + doubt) * self.deviation[solvers, chosen]
        return Forecast(
            weights=np.full(len(draws), 1 / len(draws)),
            satisfiable=(draws[:, 0] < sigmoid(inputs[-1])).astype(float),
            location=means[solvers, chosen] + 0.8 * shifts * deviation,
            scale=0.75 * LOGISTIC_SCALE * deviation,
            quits=np.broadcast_to(sigmoid(self.quitting.logits(inputs)), chosen.shape),
            quit_time=np.broadcast_to(self.quit_time, chosen.shape),
        )


class ForestExperts(NamedTuple):
    """Extra-trees that weigh the training formulas by the leaves they share with a new one.

    The weighted runs of one class are that class's expert, and the class's weight is the gate.
    """

    roots: Array
    feature: Array  # by node, like the next two
    threshold: Array
    children: Array  # a leaf's are itself
    leaves: Array  # training formulas × trees
    satisfiable: Array  # by training formula, like the rest
    targets: Array  # the log-runtimes, with censored ones imputed
    location: Array
    quits: Array
    quit_time: Array
    scale: Array  # by solver

    def neighbours(self, inputs: Array) -> Array:
        values, nodes = np.nan_to_num(inputs, nan=MISSING), self.roots
        while True:
            goes_right = values[self.feature[nodes]] > self.threshold[nodes]
            below = self.children[nodes, goes_right.astype(int)]
            if (below == nodes).all():
                shared = (self.leaves == nodes).astype(np.float32)
                return shared @ (1 / shared.sum(axis=0)) / len(nodes)
            nodes = below

    def predict(self, inputs: Array) -> Array:
        return np.array([self.neighbours(row) @ self.targets for row in inputs])

    def forecast(self, inputs: Array, doubt: float, sharpness: float) -> Forecast:
        """`doubt` is the weight that goes to all training formulas alike."""
        weights = self.neighbours(inputs) ** sharpness
        weights = (1 - doubt) * weights / weights.sum() + doubt / len(self.leaves)
        rows = np.argsort(-weights, kind="stable")
        weights = weights[rows]
        if len(rows) > NEIGHBOURS + OTHERS:
            far = np.cumsum(weights[NEIGHBOURS:])
            picks = np.searchsorted(far, (np.arange(OTHERS) + 0.5) * far[-1] / OTHERS)
            rows = np.concatenate([rows[:NEIGHBOURS], rows[NEIGHBOURS + picks]])
            weights = np.concatenate([weights[:NEIGHBOURS], np.full(OTHERS, far[-1] / OTHERS)])
        location = self.location[rows]
        return Forecast(
            weights=weights,
            satisfiable=self.satisfiable[rows],
            location=location,
            scale=np.broadcast_to(self.scale, location.shape),
            quits=self.quits[rows],
            quit_time=self.quit_time[rows],
        )


class Hierarchy(NamedTuple):
    scaler: Scaler
    classifier: Logistic
    experts: RidgeExperts | ForestExperts
    landmarks: Array  # scaled training formulas
    radius: Array  # within which most training formulas have another

    def inputs(self, features: Array) -> Array:
        """(x, s), with s as a logit."""
        scaled = self.scaler.transform(features)
        return np.column_stack([scaled, self.classifier.logits(scaled)]).astype(np.float32)

    def satisfiable(self, features: Array) -> Array:
        return sigmoid(self.inputs(features)[:, -1])

    def predict(self, features: Array) -> Array:
        """The expected log-runtimes, formulas × solvers."""
        return self.experts.predict(self.inputs(features))

    def is_novel(self, inputs: Array) -> bool:
        return bool(distances(self.landmarks, inputs[:-1]).min() > self.radius)

    def arrays(self) -> dict[str, Array]:
        return _flattened(self)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        return _assembled(cls, arrays)


def distances(landmarks: Array, point: Array) -> Array:
    return np.abs(landmarks - np.nan_to_num(point)).mean(axis=1)


def _flattened(part: Any, prefix: str = "") -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for name, value in part._asdict().items():
        nested = isinstance(value, tuple)
        arrays |= _flattened(value, f"{prefix}{name}.") if nested else {prefix + name: value}
    return arrays


def _assembled(kind: Any, arrays: Mapping[str, Array], prefix: str = "") -> Any:
    values = []
    for name, inner in kind.__annotations__.items():
        if name == "experts":
            inner = ForestExperts if "experts.roots" in arrays else RidgeExperts
        path = prefix + name
        values.append(arrays[path] if inner is Array else _assembled(inner, arrays, f"{path}."))
    return kind(*values)
