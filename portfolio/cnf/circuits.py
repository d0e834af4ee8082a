"""Arithmetic circuits in Tseitin's encoding. Numbers are lists of literals, lowest bit first."""

from collections.abc import Sequence

from portfolio.cnf.encodings import xor
from portfolio.cnf.formula import Formula


class _Builder:
    def __init__(self) -> None:
        self.formula = Formula()

    def inputs(self, count: int) -> list[int]:
        self.formula.variables += count
        return list(range(self.formula.variables - count + 1, self.formula.variables + 1))

    def both(self, a: int, b: int) -> int:
        (out,) = self.inputs(1)
        self.formula.extend([[-out, a], [-out, b], [out, -a, -b]])
        return out

    def parity(self, *bits: int) -> int:
        (out,) = self.inputs(1)
        self.formula.extend(xor([out, *bits], 0))
        return out

    def carry(self, a: int, b: int, c: int | None = None) -> int:
        if c is None:
            return self.both(a, b)
        (out,) = self.inputs(1)
        for x, y in ((a, b), (a, c), (b, c)):
            self.formula.extend([[out, -x, -y], [-out, x, y]])
        return out

    def product(self, a: Sequence[int], b: Sequence[int]) -> list[int]:
        """Each column is summed by a chain of adders. The last may have no carry."""
        bits: list[int] = []
        column: list[int] = []
        for weight in range(len(a) + len(b)):
            column += [
                self.both(x, b[weight - i]) for i, x in enumerate(a) if 0 <= weight - i < len(b)
            ]
            carries = []
            while len(column) > 1:
                carries.append(self.carry(*column[-3:]))
                column[-3:] = [self.parity(*column[-3:])]
            bits, column = bits + column, carries
        return bits


def multiplier_miter(width: int) -> Formula:
    """That a · b differs from b · a, for a width of 2 or more. Unsatisfiable."""
    builder = _Builder()
    a, b = builder.inputs(width), builder.inputs(width)
    pairs = zip(builder.product(a, b), builder.product(b, a), strict=True)
    builder.formula.extend([[builder.parity(*pair) for pair in pairs]])
    return builder.formula


def factoring(number: int) -> Formula:
    """Satisfiable if the number, of 8 or more, is a product of two with half as many bits each."""
    builder = _Builder()
    width = (number.bit_length() + 1) // 2
    bits = builder.product(builder.inputs(width), builder.inputs(width))
    builder.formula.extend([bit if number >> i & 1 else -bit] for i, bit in enumerate(bits))
    return builder.formula
