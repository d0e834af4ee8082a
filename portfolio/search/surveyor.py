"""VARSAT's six estimators of each variable's bias over the solutions (Hsu and McIlraith)."""

import cython
from cython.cimports.libc.math import fabs
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw_unit, mix
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.cnf.occurrences import Occurrences

RULES = ("bp", "sp", "embp-l", "emsp-l", "embp-g", "emsp-g", "count")
BP = cython.declare(cython.int, 0)
SP = cython.declare(cython.int, 1)
EMBP_L = cython.declare(cython.int, 2)
EMSP_L = cython.declare(cython.int, 3)
EMBP_G = cython.declare(cython.int, 4)
EMSP_G = cython.declare(cython.int, 5)

RHO = cython.declare(cython.double, 0.95)
FLOOR = cython.declare(cython.double, 1e-12)  # keeps a bias divisible


@cython.final
@cython.cclass
class Surveyor:
    """`biases[2v]` and `biases[2v + 1]` are θ⁺ and θ⁻; what they leave of 1 is θ*.

    `products[c]` multiplies the biases that falsify clause c's free literals, and is 0 for a
    satisfied clause. Dividing v's own factor out gives σ(v, c), so a sweep is linear.
    """

    def __init__(self, formula: Formula, rule: str, seed: uint64_t) -> None:
        self.formula = formula
        self.occurrences = Occurrences(formula)
        self.rule = RULES.index(rule)
        self.random = mix(seed)
        self.biases = vector[cython.double](2 * formula.variables + 2)
        self.products = vector[cython.double](formula.count())
        self.degrees = vector[cython.int](2 * formula.variables + 2)
        self.free = vector[cython.int]()
        self.ticks = 0
        self.randomise()

    @cython.ccall
    def randomise(self) -> object:
        for variable in range(1, self.formula.variables + 1):
            self.biases[2 * variable] = 0.05 + 0.9 * draw_unit(cython.address(self.random))
            self.biases[2 * variable + 1] = 1 - self.biases[2 * variable]
        return None

    def start_from(self, biases: list[tuple[float, float]]) -> None:
        """Set (θ⁺, θ⁻) of the variables 1, 2, ..."""
        for variable, (positive, negative) in zip(
            range(1, self.formula.variables + 1), biases, strict=True
        ):
            self.biases[2 * variable] = max(positive, FLOOR)
            self.biases[2 * variable + 1] = max(negative, FLOOR)

    def converge(self, tolerance: float = 0.001, max_sweeps: int = 100) -> int:
        """Survey with nothing assigned. Returns the number of sweeps."""
        values = vector[cython.schar](2 * self.formula.variables + 2)
        return self.survey(values.data(), tolerance, max_sweeps)

    def buffer(self) -> bytes:
        """The biases by literal code, as doubles."""
        return cython.cast(cython.p_char, self.biases.data())[: 8 * self.biases.size()]

    @cython.cfunc
    def survey(
        self, values: cython.p_schar, tolerance: cython.double, max_sweeps: cython.int
    ) -> cython.int:
        """Sweep in place, from the present biases, until none moves by `tolerance`."""
        self.condition(values)
        for sweeps in range(1, max_sweeps + 1):
            change = 0.0
            for variable in self.free:
                change = max(change, self.update(variable))
            self.ticks += 1 + self.formula.literals.size() // 6
            if change < tolerance:
                return sweeps
        return max_sweeps

    @cython.cfunc
    def condition(self, values: cython.p_schar) -> cython.int:
        """Restrict the survey to unsatisfied clauses, and to the free variables in them."""
        self.degrees.assign(self.degrees.size(), 0)
        for clause in range(self.formula.count()):
            codes, size = self.formula.begin(clause), self.formula.size(clause)
            product = 1.0
            open_: cython.int = 1
            for code in codes[:size]:
                open_ &= values[code] <= 0
                product *= 1.0 if values[code] else self.biases[code ^ 1]
            self.products[clause] = product * open_
            for code in codes[:size]:
                self.degrees[code] += open_
        self.free.clear()
        for variable in range(1, self.formula.variables + 1):
            if not values[2 * variable]:
                if self.degrees[2 * variable] or self.degrees[2 * variable + 1]:
                    self.free.push_back(variable)
                else:
                    unconstrained = 0.5 if self.rule not in (SP, EMSP_L, EMSP_G) else FLOOR
                    self.biases[2 * variable] = self.biases[2 * variable + 1] = unconstrained
        self.ticks += self.formula.literals.size() // 4 + self.formula.variables // 4
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def update(self, variable: cython.int) -> cython.double:
        """Apply the rule to one variable; return how far its bias moved.

        p and q count its positive and negative clauses. β and S⁺ are ∏(1 − σ) and Σσ over the
        positive ones, α and S⁻ over the negative ones.
        """
        products, biases = self.products.data(), self.biases.data() + 2 * variable
        positives = self.occurrences.begin(2 * variable)
        negatives = self.occurrences.begin(2 * variable + 1)
        positive_count = self.occurrences.size(2 * variable)
        negative_count = self.occurrences.size(2 * variable + 1)
        over_plus, over_minus = 1 / biases[0], 1 / biases[1]
        alpha, beta, s_plus, s_minus = 1.0, 1.0, 0.0, 0.0
        for clause in positives[:positive_count]:
            sigma = min(products[clause] * over_minus, 1.0)
            beta *= 1 - sigma
            s_plus += sigma
        for clause in negatives[:negative_count]:
            sigma = min(products[clause] * over_plus, 1.0)
            alpha *= 1 - sigma
            s_minus += sigma

        p: cython.double = self.degrees[2 * variable]
        q: cython.double = self.degrees[2 * variable + 1]
        plus, minus, joker = p, q, 0.0
        if self.rule == BP:
            plus, minus = alpha, beta
        elif self.rule == SP:
            plus, minus, joker = alpha * (1 - RHO * beta), beta * (1 - RHO * alpha), alpha * beta
        elif self.rule in (EMBP_L, EMSP_L):
            plus, minus = p + q - s_minus, p + q - s_plus
            joker = p + q - s_minus - s_plus if self.rule == EMSP_L else 0.0
        elif self.rule == EMBP_G:
            plus, minus = q * alpha + p, p * beta + q
        elif self.rule == EMSP_G:
            plus, minus = q * alpha + p * (1 - beta), p * beta + q * (1 - alpha)
            joker = (p + q) * alpha * beta
        total = plus + minus + joker
        if total < 1e-300:  # pulled both ways without doubt
            plus, minus, total = 1.0, 1.0, 2.0
        plus, minus = max(plus / total, FLOOR), max(minus / total, FLOOR)

        for clause in positives[:positive_count]:
            products[clause] *= minus * over_minus
        for clause in negatives[:negative_count]:
            products[clause] *= plus * over_plus
        change = max(fabs(plus - biases[0]), fabs(minus - biases[1]))
        biases[0], biases[1] = plus, minus
        return change
