"""Every feature's name, written once, with its definition and its name in SATzilla.

A group's function returns its values in the order listed here. A group's version is raised
whenever its values change, so that stored features and trained models are not reused.
"""

from collections.abc import Iterable
from typing import NamedTuple


class Feature(NamedTuple):
    name: str
    definition: str
    satzilla: str = ""


class Group(NamedTuple):
    name: str
    version: int
    function: str  # in this package, as module.function
    summary: str
    features: tuple[Feature, ...]
    cheap: bool = False


STATS = {"mean": "mean", "cv": "coeff-variation", "min": "min", "max": "max"}
ENTROPY = {**STATS, "entropy": "entropy"}
QUANTILES = {**STATS, **{f"q{percent}": f"q{percent}" for percent in (10, 25, 50, 75, 90)}}
OVER_RUNS = {"mean": "Mean", "cv": "CoeffVariance"}


def _summary(
    name: str, definition: str, satzilla: str, statistics: dict[str, str]
) -> tuple[Feature, ...]:
    return tuple(
        Feature(f"{name}_{ours}", f"{definition}: {ours}", satzilla and satzilla + theirs)
        for ours, theirs in statistics.items()
    )


def _powers(name: str, definition: str, satzilla: str = "") -> tuple[Feature, ...]:
    return (
        Feature(name, definition, satzilla),
        Feature(f"{name}_squared", f"{definition}, squared"),
        Feature(f"{name}_cubed", f"{definition}, cubed"),
    )


def _local_search(name: str, summary: str, in_satzilla: bool) -> Group:
    def theirs(suffix: str) -> str:
        return f"{name}_{suffix}_" if in_satzilla else ""

    measures = (
        ("best", "fewest unsatisfied clauses in a run", "BestSolution"),
        ("best_step", "step at which a run was best", "BestStep"),
        ("first_minimum_step", "step of a run's first local minimum", "FirstLocalMinStep"),
        ("improvement", "gain per step until a run's best", "BestAvgImprovement"),
        ("first_minimum_share", "share of the gain by the first minimum", "FirstLocalMinRatio"),
        ("minima_cv", "CV of the unsatisfied count at a run's local minima", "BestCV"),
    )
    features = tuple(
        feature
        for ours, definition, suffix in measures
        for feature in _summary(f"{name}_{ours}", definition, theirs(suffix), OVER_RUNS)
    )
    return Group(name, 1, f"local_search.{name}", summary, features)


_GROUPS = (
    Group(
        "size",
        1,
        "static.size",
        "Counts and ratios.",
        (
            Feature("variables", "n", "nvarsOrig"),
            Feature("clauses", "m", "nclausesOrig"),
            Feature("literals", "sum of the clause lengths"),
            *_powers("clauses_per_variable", "m/n"),
            *_powers("variables_per_clause", "n/m"),
            *_powers("threshold_distance", "distance of m/n from 4.26"),
        ),
        cheap=True,
    ),
    Group(
        "variable_clause_graph",
        1,
        "static.variable_clause_graph",
        "Clause lengths and variable occurrences.",
        (
            *_summary("clause_length", "length/n", "VCG-CLAUSE-", ENTROPY),
            *_summary("occurrences", "occurrences of a variable/m", "VCG-VAR-", ENTROPY),
            Feature("up_to_unary", "share of clauses of length ≤ 1", "UNARY"),
            Feature("up_to_binary", "share of clauses of length ≤ 2", "BINARY+"),
            Feature("up_to_ternary", "share of clauses of length ≤ 3", "TRINARY+"),
            Feature("literals_per_clause", "mean length"),
        ),
        cheap=True,
    ),
    Group(
        "balance",
        1,
        "static.balance",
        "Imbalance is 2·abs(½ − share of positive literals).",
        (
            *_summary("clause_imbalance", "of a clause", "POSNEG-RATIO-CLAUSE-", ENTROPY),
            *_summary("variable_imbalance", "of a variable", "POSNEG-RATIO-VAR-", ENTROPY),
        ),
        cheap=True,
    ),
    Group(
        "horn",
        1,
        "static.horn",
        "A Horn clause has at most one positive literal.",
        (
            Feature("horn_share", "share of Horn clauses", "horn-clauses-fraction"),
            *_summary("horn_occurrences", "Horn clauses of a variable/m", "HORNY-VAR-", ENTROPY),
        ),
        cheap=True,
    ),
    Group(
        "structure",
        1,
        "structure.structure",
        "What the parity, counting and symmetry engines detect, by their code.",
        (
            Feature("xor_share", "share of clauses in XORs of three or more variables"),
            Feature("xors_per_variable", "XORs of any length/n"),
            Feature("cardinality_share", "share of sampled clauses in cardinality constraints"),
            Feature("at_most_one_groups", "at-most-one constraints of three or more literals"),
            *_summary("cardinality_size", "literals of a cardinality constraint", "", STATS),
            Feature("symmetric_share", "share of literals with a mate after colour refinement"),
            Feature("colours_stable", "1 if refinement stopped splitting within its budget"),
            *_summary("colour_class", "size of such a class", "", STATS),
        ),
    ),
    Group(
        "simplification",
        1,
        "search.simplification",
        "Sizes after subsumption and bounded variable elimination.",
        (
            Feature("variables_left", "variables left", "nvars"),
            Feature("clauses_left", "clauses left", "nclauses"),
            Feature("variable_reduction", "share of variables removed", "reducedVars"),
            Feature("clause_reduction", "share of clauses removed", "reducedClauses"),
            Feature("variables_per_clause_left", "variables per clause left", "vars-clauses-ratio"),
        ),
    ),
    Group(
        "variable_graph",
        1,
        "graphs.variable_graph",
        "Variables are joined if they share a clause. Sampled where the budget ends first.",
        (
            *_summary("variable_degree", "neighbours/m", "VG-", STATS),
            *_summary("depth", "breadth-first depth from a random variable", "DIAMETER-", ENTROPY),
        ),
    ),
    Group(
        "clause_graph",
        1,
        "graphs.clause_graph",
        "Clauses are joined by a complementary literal. Sampled where the budget ends first.",
        (
            *_summary("clause_degree", "neighbours/m", "CG-", ENTROPY),
            *_summary(
                "clustering", "density of a clause and its neighbours", "cluster-coeff-", ENTROPY
            ),
        ),
    ),
    Group(
        "lp",
        1,
        "relaxation.lp",
        "Maximise Σ(p − q)x, with each clause's sum ≥ 1 and 0 ≤ x ≤ 1. Small formulas only.",
        (
            Feature("lp_objective", "optimum/m", "LP_OBJ"),
            *_summary("lp_slack", "min(x, 1 − x)", "LPSLack-", STATS),
            Feature("lp_integral_share", "share of integral variables", "lpIntRatio"),
        ),
    ),
    Group(
        "unit_probe",
        1,
        "search.unit_probe",
        "Decide the variables that are in most short clauses, and propagate.",
        tuple(
            Feature(f"fixed_at_{depth}", f"variables fixed at depth {depth}/n", theirs)
            for depth in (1, 4, 16, 64, 256)
            for theirs in [f"vars-reduced-depth-{depth}"]
        ),
    ),
    Group(
        "lobjois",
        1,
        "search.lobjois",
        "Random dives, each with d variables fixed at its first conflict.",
        (
            Feature("dive_depth", "mean(d)/n", "lobjois-mean-depth-over-vars"),
            Feature("dive_log_nodes", "log₂(mean 2^d)/n", "lobjois-log-num-nodes-over-vars"),
        ),
    ),
    _local_search("walk", "Short runs of probSAT, as in the `walk` engine.", in_satzilla=False),
    _local_search("saps", "Short runs of SAPS.", in_satzilla=True),
    _local_search("gsat", "Short runs of GSAT.", in_satzilla=True),
    Group(
        "clause_learning",
        1,
        "search.clause_learning",
        "Ten equal intervals of VARSAT's clause learning.",
        (
            *_summary("learned", "clauses learned in an interval", "cl-num-", QUANTILES),
            *_summary("learned_length", "their mean length", "cl-size-", QUANTILES),
        ),
    ),
    Group(
        "survey",
        1,
        "search.survey",
        "Each variable's biases by EMSP-G.",
        (
            *_summary("bias", "1 − min(θ⁺, θ⁻)/max(θ⁺, θ⁻)", "SP-bias-", QUANTILES),
            *_summary("unconstrained", "θ*", "SP-unconstraint-", QUANTILES),
        ),
    ),
    Group(
        "long_walk",
        1,
        "local_search.long_walk",
        "One run of probSAT, a hundred times as long as those of `walk` on a small formula.",
        (
            Feature("long_walk_best", "fewest unsatisfied clauses"),
            Feature("long_walk_best_share", "share of the run before it was best"),
        ),
    ),
)

GROUPS = {group.name: group for group in _GROUPS}
VERSIONS = {group.name: group.version for group in _GROUPS}


def feature_names(groups: Iterable[str]) -> list[str]:
    return [feature.name for name in groups for feature in GROUPS[name].features]
