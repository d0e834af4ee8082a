"""The paper's experts: ridge regression on a forward-selected quadratic basis, and their gate."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from portfolio.hardness.classifier import fit_logistic
from portfolio.hardness.model import Array, Logistic, RidgeExperts, basis, sigmoid
from portfolio.hardness.observations import LEAST_DEVIATION, Observations, imputed

RAW_TERMS, TERMS = 20, 32
RIDGE = 0.1
GATE_RIDGE = 3.0
LEAST_ROWS = 5  # of a class, for an expert of its own
CONSTANT = -1


class Expert(NamedTuple):
    pairs: Array
    weights: Array
    deviation: float

    def predict(self, inputs: Array) -> Array:
        return basis(inputs, self.pairs) @ self.weights


def forward_selection(columns: Array, targets: Array, most: int, penalty: float) -> list[int]:
    """Add the column that explains most, while N·log(RSS) falls by more than `penalty`."""
    columns, residual = columns - columns.mean(axis=0), targets - targets.mean()
    floor = 1e-6 * len(targets)
    norms, overlaps = (columns**2).sum(axis=0), residual @ columns
    directions = np.zeros((0, len(targets)))
    chosen: list[int] = []
    while len(chosen) < min(most, len(targets) // 5) and (before := residual @ residual) > floor:
        gains = np.where(norms > floor, overlaps**2 / np.maximum(norms, floor), 0)
        best = int(gains.argmax())
        if gains[best] <= before * -np.expm1(-penalty / len(targets)):
            break
        direction = columns[:, best] - directions.T @ (directions @ columns[:, best])
        direction /= np.linalg.norm(direction)
        directions = np.vstack([directions, direction])
        along, step = direction @ columns, direction @ residual
        norms, overlaps = norms - along**2, overlaps - step * along
        residual = residual - step * direction
        chosen.append(best)
    return chosen


def _selected_pairs(scaled: Array, targets: Array) -> Array:
    raw = forward_selection(np.nan_to_num(scaled).astype(float), targets, RAW_TERMS, penalty=3)
    pairs = np.array(list(combinations_with_replacement([CONSTANT, *raw], 2)))
    penalty = 2 * np.log(len(pairs) + scaled.shape[1])
    return pairs[[0, *forward_selection(basis(scaled, pairs), targets, TERMS - 1, penalty)]]


def fit_expert(scaled: Array, times: Array, censored: Array) -> Expert:
    """Censored runs start at their caps, and are imputed again until they are stable."""
    targets = times
    for _ in range(2 if censored.any() else 1):
        pairs = _selected_pairs(scaled, targets)
        terms = basis(scaled, pairs)
        penalty = RIDGE * np.diag(np.arange(len(pairs)) > 0)
        solution = np.linalg.solve(terms.T @ terms + penalty, terms.T)
        for _ in range(50):
            weights = solution @ targets
            mean = terms @ weights
            squares = np.sum((targets - mean) ** 2) + 0.25  # one imagined residual of 0.5
            deviation = max(np.sqrt(squares / max(len(times) - len(pairs), 1)), LEAST_DEVIATION)
            previous, targets = targets, imputed(times, censored, mean, deviation)
            if np.abs(targets - previous).max() < 1e-3:
                break
    spare = TERMS - len(pairs)
    return Expert(np.pad(pairs, ((0, spare), (0, 0))), np.pad(weights, (0, spare)), deviation)


def fit_gate(inputs: Array, means: Array, targets: Array) -> Array:
    """Least squares for the mixture with its experts clamped; it starts from s, and stays near."""
    design = np.column_stack([np.nan_to_num(inputs), np.ones(len(inputs))])
    start = _following_classifier(inputs.shape[1])
    ridge = np.append(np.full(inputs.shape[1] - 1, GATE_RIDGE), [0.3, 0.3])
    spread = means[:, 1] - means[:, 0]

    def loss(weights: Array) -> tuple[float, Array]:
        gate, moved = sigmoid(design @ weights), weights - start
        errors = means[:, 0] + gate * spread - targets
        slope = (errors * spread * gate * (1 - gate)) @ design + ridge * moved
        return errors @ errors + ridge @ moved**2, 2 * slope

    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x


def _following_classifier(inputs: int) -> Array:
    return np.eye(inputs + 1)[inputs - 1]


def fit_ridge(inputs: Array, seen: Observations) -> RidgeExperts:
    parts = [_fit_solver(inputs, seen, solver) for solver in range(seen.times.shape[1])]
    *experts, gates, quitting, quit_time = map(np.array, zip(*parts, strict=True))
    pairs, weights, deviation, able, bounds = experts
    return RidgeExperts(
        pairs, weights, deviation, able, bounds, Logistic(gates.T), Logistic(quitting.T), quit_time
    )


def _fit_solver(inputs: Array, seen: Observations, solver: int) -> tuple[object, ...]:
    times, censored, quit_, never = (field[:, solver] for field in seen[:4])
    timed = ~quit_ & ~never
    classes = [seen.satisfiable == label for label in (0, 1)]
    able = [bool((timed & ~censored).any()) and not never[rows].any() for rows in classes]
    usable = timed if timed.any() else ~timed
    # A formula that nobody solved has no class. It is a censored run for both experts.
    own = [timed & (rows | np.isnan(seen.satisfiable)) for rows in classes]
    split = all(np.sum(timed & rows) >= LEAST_ROWS for rows in classes)
    experts = [
        fit_expert(inputs[rows, :-1], times[rows], censored[rows])
        for rows in (own if split else [usable])
    ] * (1 if split else 2)

    bounds = times[usable].min(), times[usable].max() + censored.any()
    gate = _following_classifier(inputs.shape[1])
    if split:
        means = np.column_stack([each.predict(inputs[:, :-1]) for each in experts]).clip(*bounds)
        deviation = float(np.mean([expert.deviation for expert in experts]))
        guess = np.where(classes[1], means[:, 1], means[:, 0])
        targets = imputed(times, censored, guess, deviation)
        gate = fit_gate(inputs[timed], means[timed], targets[timed])
    quitting = fit_logistic(inputs, quit_.astype(float), strength=2).weights
    quit_time = np.median(times[quit_] if quit_.any() else times)
    return *zip(*experts, strict=True), able, bounds, gate, quitting, quit_time
