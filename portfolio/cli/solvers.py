"""List each configured solver, whether it can run here, and whether the model knows it."""

from argparse import Namespace

from portfolio.cli.arguments import Parser
from portfolio.cli.display import print_json, print_table
from portfolio.dispatch.lineup import Lineup


def add_arguments(parser: Parser) -> None:
    parser.add_shared("config", "model", "json")


def execute(arguments: Namespace) -> int:
    lineup = Lineup(arguments.config, arguments.model)
    reason = lineup.why_unusable(tuple(lineup.solvers))
    standing = {}
    if lineup.model and not reason:
        members = lineup.model.policy.members
        standing = {
            name: "known" if then in members else "known, not chosen"
            for then, name in lineup.known.items()
        }
    rows = tuple(
        {
            "name": name,
            "runs": f"{solver.kind} {solver.target}",
            "answers": solver.verdicts,
            "proofs": solver.proves,
            "enabled": solver.enabled,
            "available": not solver.obstacle(),
            "model": standing.get(name, "unseen"),
            "note": solver.obstacle(),
        }
        for name, solver in lineup.solvers.items()
    )
    if arguments.json:
        print_json(rows)
        return 0
    words: dict[object, str] = {True: "yes", False: "no"}
    print_table([list(rows[0]), *([words.get(v, str(v)) for v in row.values()] for row in rows)])
    if reason:
        print(f"Solving follows a fixed schedule: {reason}.")
    return 0
