"""One self-contained page on how a trained model does in cross-validation."""

import io
from base64 import b64encode
from importlib.resources import files

import jinja2
import numpy as np
from matplotlib.figure import Figure

from portfolio.dispatch.files import replacing
from portfolio.features.catalogue import GROUPS
from portfolio.hardness.observations import holds_out_groups
from portfolio.training import charts
from portfolio.training.dataset import Dataset
from portfolio.training.scores import compare, score
from portfolio.training.selection import Trained

SHOWN_FEATURES = 15
SHOWN_LOSSES = 10


def write_report(data: Dataset, trained: Trained, title: str, path: str) -> None:
    comparison, times = compare(data, trained.seconds), data.answer_times()
    known = ~np.isnan(data.satisfiable)
    curves = {"portfolio ": trained.seconds, "oracle ": times.min(axis=1)}
    curves |= dict(zip(data.names, times.T, strict=True))
    points = {
        name: (data.seconds[solved, column], 10 ** trained.log_times[solved, column])
        for column, (name, solved) in enumerate(zip(data.names, data.solved.T, strict=True))
        if solved.any()
    }
    lost = data.par(trained.seconds) - data.par(times.min(axis=1))
    homes = {
        f.name: (group.name, f.definition) for group in GROUPS.values() for f in group.features
    }
    ranked = sorted(trained.importance, key=trained.importance.__getitem__, reverse=True)
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    page = environment.from_string(template).render(
        title=title,
        result=comparison,
        policy=trained.model.policy,
        single=trained.model.policy != trained.portfolio or len(trained.portfolio.members) == 1,
        experts=trained.experts,
        grouped=holds_out_groups(data.groups),
        group_count=len(set(data.groups)),
        classes=[int(np.sum(data.satisfiable == label)) for label in (1, 0)],
        solvers=[_solver_row(data, trained, column) for column in range(len(data.names))],
        cactus=_image(charts.cactus({n: each[each <= data.cutoff] for n, each in curves.items()})),
        scatter=points and _image(charts.scatter(points)),
        accuracy=known.any()
        and np.mean((trained.satisfiable > 0.5)[known] == data.satisfiable[known]),
        calibration=known.any()
        and _image(charts.calibration(trained.satisfiable[known], data.satisfiable[known])),
        features=[(n, *homes[n], trained.importance[n]) for n in ranked[:SHOWN_FEATURES]],
        bought=trained.model.versions,
        losses=[
            (
                data.entries[row].name,
                trained.seconds[row],
                data.names[times[row].argmin()],
                times[row].min(),
            )
            for row in np.argsort(-lost)[:SHOWN_LOSSES]
            if lost[row] > 0
        ],
    )
    with replacing(path) as file:
        file.write(page.encode(errors="backslashreplace"))


def _solver_row(data: Dataset, trained: Trained, column: int) -> dict[str, object]:
    times, name, solved = data.answer_times(), data.names[column], data.solved[:, column]
    others = np.delete(times, column, axis=1).min(axis=1, initial=np.inf)
    errors = trained.log_times[solved, column] - data.observations().times[solved, column]
    capped = ~solved & ~data.quit[:, column] & (data.seconds[:, column] < data.cutoff)
    return {
        "name": name,
        "score": score(data, times[:, column]),
        "capped": int(capped.sum()),
        "fastest": int(np.sum(times[:, column] < others)),
        "oracle_change": score(data, others).par / score(data, times.min(axis=1)).par - 1,
        "replay_change": trained.without.get(name),
        "rmse": float(np.sqrt(np.mean(errors**2))) if solved.any() else None,
    }


def _image(figure: Figure) -> str:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + b64encode(buffer.getvalue()).decode()
