"""Measuring, and reading the database of runs. The command line does the work."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, SupportsIndex, TypeAlias

from ._command import ask, measure
from ._errors import InputError, RunError
from ._flags import Path, Value, absolute
from ._results import Grid, Result, Run, points_csv

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Runs: TypeAlias = "Result | SupportsIndex | str | pd.DataFrame | Iterable[Runs]"


def run(plan: Path | None = None, *, db: Path | None = None, **options: Value) -> Run | Grid:
    """Measures every listed share, and stores the run.

    The keywords are the flags of `splitpoint-cli run`, and override the plan file, if there is one:

        run(sizes=[1024, (4096, 1024, 512)], devices=["cpu", "cuda:0"], shares=[0, 0.9, 1])

    A list in precision, memory, threads or device_memory, or a list of lists of devices, gives a Grid.
    Ctrl-C stops it, and what was measured stays in the database. Raises InputError, RunError or Error.
    """
    return _measured("run", plan, absolute(db), options)


def find(plan: Path | None = None, *, db: Path | None = None, **options: Value) -> Run | Grid:
    """Searches for the best share between two devices. It is like `run`, but takes no shares."""
    return _measured("find", plan, absolute(db), options)


def load(run: Runs = "last", *, db: Path | None = None) -> Run:
    """A run as it is stored now. It is named as for `points`."""
    named = list(_named([run], absolute(db)))
    if len(named) != 1:
        raise InputError(f"load takes one run, not {len(named)}")
    source, name = named[0]
    return Run(ask(["show", "--json"], [name], {"db": source}).document(), source)


def runs(*words: str | int, db: Path | None = None, **filters: Value) -> pd.DataFrame:
    """A row for each stored run, the latest first, indexed by its id.

    Each word must occur in the run's name, tags, notes, source, host or devices. The keywords are the flags of
    `splitpoint-cli list`, such as tag="grid-1" or precision="f32".
    """
    from . import _frames

    listed = ask(["list", "--json"], [str(word) for word in words], {**filters, "db": absolute(db)})
    frame = _frames.runs(listed.document())
    frame.attrs["db"] = absolute(db)
    return frame


def points(*runs: Runs, db: Path | None = None) -> pd.DataFrame:
    """A row for each point of these runs, or of all runs, with the columns of the CSV export.

    A run is a Run, an id, "last" or "baseline". Several are a Grid, "tag:NAME", rows of `runs()`, or a list.
    """
    from . import _frames

    path = absolute(db)
    if not runs:
        stored = ask(["list", "--json"], [], {"db": path}).document()
        runs = tuple(each["id"] for each in reversed(stored) if each["workload"] not in ("probe", "program"))
    named = groupby(dict.fromkeys(_named(runs, path)), itemgetter(0))
    return _frames.points(points_csv([name for _, name in group], source) for source, group in named)


def plot(*runs: Runs, db: Path | None = None, **options: Value) -> Figure:
    """The runs on one chart. The keywords are the flags of `splitpoint-cli chart`, such as metric="gflops"."""
    from . import _charts

    named = list(_named(runs, absolute(db)))
    if len({source for source, _ in named}) != 1:
        raise InputError("a chart needs one run or more, all from one database")
    return _charts.chart([name for _, name in named], {**options, "db": named[0][0]})


def devices(**options: Value) -> pd.DataFrame:
    """A row for each device, and one with the reason for each that is unavailable. `via` asks another machine."""
    from . import _frames

    return _frames.devices(ask(["devices", "--json"], [], options).document())


def _named(runs: Iterable[object], db: str | None) -> Iterator[tuple[str | None, str]]:
    """The database of each, and its name on the command line."""
    for each in runs:
        if isinstance(each, Result):
            yield from ((each.db, str(run.id)) for run in each.runs)
        elif isinstance(each, str) or not isinstance(each, Iterable):
            yield db, str(each)
        else:
            from . import _frames

            yield from _named(*_frames.runs_in(each, db))


def _measured(command: str, plan: Path | None, db: str | None, options: Mapping[str, Value]) -> Run | Grid:
    if not isinstance(plan, str | os.PathLike | None):
        raise InputError(f"the first argument is a plan file; name the others, as in {command}(sizes=[1024])")
    answer = measure([command, "--json"], [] if plan is None else [os.fspath(plan)], {**options, "db": db})
    document = answer.document()
    result = Grid(document, db) if "grid" in document else Run(document, db)
    if answer.interrupted:
        name = repr(f"tag:{result.tag}") if isinstance(result, Grid) else str(result.id)
        where = "" if db is None else f", db={db!r}"
        raise KeyboardInterrupt(f"what was measured is stored: splitpoint.points({name}{where})")
    if answer.failed:
        error = RunError(_grid_trouble(result) if isinstance(result, Grid) else _run_trouble(result))
        error.result = result
        raise error
    return result


def _run_trouble(run: Run) -> str:
    if run.status != "done":
        return ": ".join(filter(None, [f"run {run.id}", run.status, run.document["message"]]))
    points = run.document["points"]
    faulty = [point for point in points if point["status"] in ("wrong", "failed")]
    trouble = (
        f"{len(faulty)} of {len(points)} points are wrong or failed" if faulty else "no point was measured"
    )
    causes = dict.fromkeys(point["message"] for point in faulty or points)
    return ": ".join(filter(None, [f"run {run.id}", trouble, "; ".join(list(causes)[:3])]))


def _grid_trouble(grid: Grid) -> str:
    entries = grid.document["entries"]
    undone = [entry for entry in entries if entry["state"] != "done"]
    causes = dict.fromkeys(entry["message"] or entry["state"] for entry in undone)
    return f"{grid.tag}: {len(undone)} of {len(entries)} runs are not done: {'; '.join(list(causes)[:3])}"
