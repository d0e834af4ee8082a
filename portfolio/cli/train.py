"""Train a model on your formulas, with a report. Run it again to resume, or to add to it."""

from argparse import Namespace
from pathlib import Path

from portfolio.cli.arguments import Parser
from portfolio.cli.display import print_comparison, print_json
from portfolio.errors import TrainingError
lazy from portfolio.dispatch import modelfile
lazy from portfolio.dispatch.modelfile import beside
lazy from portfolio.solvers.config import load_solvers
lazy from portfolio.training import aslib, tables
lazy from portfolio.training.collection import collect, usable
lazy from portfolio.training.dataset import Dataset, from_store
lazy from portfolio.training.report import write_report
lazy from portfolio.training.scores import compare
lazy from portfolio.training.selection import train
lazy from portfolio.training.sources import find
lazy from portfolio.training.store import Store

DEFAULT_CUTOFF = 60.0


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("places", nargs="*", type=Path, metavar="DIR", help="folders, or CSV lists of path,group")
    add("--out", type=Path, metavar="MODEL", help="the store and the report go beside it")
    parser.add_shared("cutoff", "config", "jobs", "scheduler", "root", "json")
    parser.set_defaults(cutoff=DEFAULT_CUTOFF)
    add("--export-csv", type=Path, metavar="DIR", help="also write the runs and features as tables")
    add("--export-aslib", type=Path, metavar="DIR", help="also write them as an ASlib scenario")
    add("--import-csv", type=Path, metavar="DIR", help="start from exported tables")
    add("--aslib", type=Path, metavar="DIR", help="evaluate on this ASlib scenario instead")
    add("--cross-validate", action="store_true", help="with --aslib: by the scenario's own folds")


def execute(arguments: Namespace) -> int:
    if arguments.aslib:
        return _cross_validate(arguments)
    if not arguments.out or not (arguments.places or arguments.import_csv):
        raise TrainingError("name the formulas and the model: DIR... --out MODEL")

    out: Path = arguments.out
    modelfile.check_replaceable(out)
    data = _collect(arguments)

    trained = train(data)
    modelfile.save(trained.model, out)
    write_report(data, trained, out.name, report := modelfile.beside(out, ".html"))
    comparison = compare(data, trained.seconds)
    if arguments.json:
        print_json({**comparison._asdict(), "model": str(out), "report": report})
        return 0
    print_comparison(comparison, "portfolio (cross-validated)")
    if trained.model.policy != trained.portfolio:
        print(f"The portfolio does not beat {comparison.single_best}, so the model runs that.")
    print(f"Wrote {out} and its report, {report}")
    return 0


def _collect(arguments: Namespace) -> Dataset:

    solvers = usable(configured := load_solvers(arguments.config))
    sources = find(arguments.places, arguments.root)
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    with Store(Path(beside(arguments.out, ".sqlite"))) as store:
        entries = tables.restore(store, arguments.import_csv) if arguments.import_csv else []
        if sources:
            where = arguments.jobs, arguments.scheduler
            entries = collect(store, sources, solvers, arguments.cutoff, *where)
        data = from_store(store, entries, solvers, arguments.cutoff)
        if arguments.export_csv:
            tables.export(store, entries, list(configured.values()), arguments.export_csv)
    if arguments.export_aslib:
        aslib.write_scenario(data, arguments.export_aslib)
    return data


def _cross_validate(arguments: Namespace) -> int:
    if arguments.places or arguments.out:
        raise TrainingError("--aslib only cross-validates: it takes no formulas and no --out")

    scenario = aslib.read_scenario(arguments.aslib)
    comparison = compare(scenario.data, aslib.cross_validate(scenario)[0])
    if arguments.json:
        print_json(comparison)
    else:
        print_comparison(comparison, "portfolio (cross-validated)")
    return 0
