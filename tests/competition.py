"""competition.py FORMULA OUTPUT CODE: checks a submission's output, its model and ./proof.out."""

import sys
from pathlib import Path

import drat
from support import answer_of, satisfies

formula, output, code = sys.argv[1:]
lines = [line for line in Path(formula).read_text().splitlines() if line[0] not in "cp"]
clauses = [[int(word) for word in line.split()[:-1]] for line in lines]
status, model = answer_of(Path(output).read_text(), int(code))
assert status != "SATISFIABLE" or satisfies(model, clauses)
assert Path("proof.out").exists() == (status == "UNSATISFIABLE")
assert status != "UNSATISFIABLE" or drat.refutes(clauses, Path("proof.out").read_bytes())
