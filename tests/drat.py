"""A forward DRAT checker that shares no code with the solvers."""

from collections import Counter


def steps(proof):
    """(deletes, literals), from the binary or the text form."""
    if b"\0" not in proof:
        for words in filter(None, map(bytes.split, proof.splitlines())):
            yield words[0] == b"d", [int(word) for word in words[:-1] if word != b"d"]
        return
    for step in proof.split(b"\0")[:-1]:
        literals, number, shift = [], 0, 0
        for byte in step[1:]:
            number, shift = number | (byte & 127) << shift, shift + 7
            if byte < 128:
                literals.append(-(number >> 1) if number & 1 else number >> 1)
                number = shift = 0
        yield step[:1] == b"d", literals


def propagate(clauses, true):
    """All that follows by unit propagation, or None on a conflict."""
    true = set(true)
    false = {-literal for literal in true}
    while not true & false:
        size = len(true)
        for clause in clauses:
            if true.isdisjoint(clause) and len(free := clause - false) < 2:
                if not free:
                    return None
                true |= free
                false |= {-literal for literal in free}
        if len(true) == size:
            return true
    return None


def refutes(clauses, proof):
    """As in drat-trim, a literal that propagation has fixed stays fixed."""
    live = Counter(map(frozenset, clauses))
    fixed = propagate(live, ())

    def implied(clause):
        return propagate(live, fixed | {-literal for literal in clause}) is None

    for deletes, literals in steps(proof):
        clause = frozenset(literals)
        if fixed is None:
            break
        if deletes:
            live -= Counter([clause])
            continue
        if not implied(clause):
            if not literals:
                return False
            pivot = -literals[0]
            if not all(implied(clause | other - {pivot}) for other in live if pivot in other):
                return False
        live[clause] += 1
        fixed = propagate(live, fixed)
    return fixed is None
