"""Runs and grids, as a program and a notebook see them."""

from __future__ import annotations

import base64
import html
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

from ._command import ask
from ._errors import InputError
from ._flags import Value

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_MOST_VERDICTS = 10


def points_csv(runs: Sequence[str], db: str | None) -> bytes:
    return ask(["export", "--output=-"], runs, {"db": db}).output


class Result:
    """What a run and a grid have in common."""

    def __init__(self, document: dict[str, Any], db: str | None) -> None:
        self.document = document
        """The command line's JSON document."""
        self.db = db
        """The database, or None for the window's."""

    @property
    def runs(self) -> list[Run]:
        raise NotImplementedError

    @property
    def points(self) -> pd.DataFrame:
        """A row for each point."""
        from . import _frames

        return _frames.points([points_csv(self._ids(), self.db)] if self.runs else [])

    @property
    def verdicts(self) -> pd.DataFrame:
        """A row for each run and size: the best point, and whether splitting pays."""
        from . import _frames

        return _frames.verdicts(run.document for run in self.runs)

    @property
    def warnings(self) -> list[str]:
        """Reasons to doubt the figures."""
        messages = (warning["message"] for run in self.runs for warning in run.document["warnings"])
        return list(dict.fromkeys(messages))

    def plot(self, **options: Value) -> Figure:
        """The window's chart. The keywords are the flags of `splitpoint-cli chart`, such as view="heat-map"."""
        from . import _charts

        return _charts.chart(self._ids(), {**options, "db": self.db})

    def _ids(self) -> list[str]:
        return [str(run.id) for run in self.runs]

    def _summary(self) -> list[str]:
        raise NotImplementedError

    def _lines(self) -> list[str]:
        return self._summary() + [f"Warning: {message}" for message in self.warnings]

    def __repr__(self) -> str:
        lines = (
            "".join(letter if letter.isprintable() else " " for letter in line) for line in self._lines()
        )
        return "\n  ".join(lines)

    def _repr_html_(self) -> str:
        from . import _charts

        heading, *rest = map(html.escape, self._lines())
        try:
            chart = _charts.chart(self._ids(), {"db": self.db})
            picture = base64.b64encode(chart.png()).decode()
            drawn = (
                f'<img alt="The chart" width="{chart.screen_width}" src="data:image/png;base64,{picture}">'
            )
        except InputError as error:
            drawn = f"No chart: {html.escape(str(error))}"
        items = "".join(f"<li>{line}</li>" for line in rest)
        # The classes keep MathJax from reading dollar signs as formulas.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><b>{heading}</b><p>{drawn}</p><ul>{items}</ul></div>'
        )


class Run(Result):
    """A stored run."""

    @property
    def id(self) -> int:
        return int(self.document["id"])

    @property
    def name(self) -> str:
        return str(self.document["name"])

    @property
    def status(self) -> str:
        """One of running, done, stopped, interrupted and failed."""
        return str(self.document["status"])

    @property
    def runs(self) -> list[Run]:
        """Only itself."""
        return [self]

    def _summary(self) -> list[str]:
        facts = [self.name, self.status, self.document["message"]]
        lines = [f"Run {self.id}: {', '.join(filter(None, facts))}"]
        verdicts = self.document["best"]
        for best in verdicts[:_MOST_VERDICTS]:
            sides = [str(best[side]) for side in "mnk" if best[side]]
            size = sides[0] if len(set(sides)) == 1 else "x".join(sides)
            lines.append(f"Size {size}: {best['sentence']}. {best['detail']}".rstrip())
        if len(verdicts) > _MOST_VERDICTS:
            lines.append(f"`verdicts` has all {len(verdicts)} sizes.")
        return lines


class Grid(Result):
    """The runs of a plan with lists of settings: one for each combination."""

    @property
    def tag(self) -> str:
        """What its runs are tagged with, such as grid-1."""
        return str(self.document["tag"])

    @property
    def runs(self) -> list[Run]:
        return [Run(document, self.db) for document in self.document["runs"]]

    def __len__(self) -> int:
        return len(self.document["runs"])

    def __iter__(self) -> Iterator[Run]:
        return iter(self.runs)

    @overload
    def __getitem__(self, index: int) -> Run: ...
    @overload
    def __getitem__(self, index: slice) -> list[Run]: ...
    def __getitem__(self, index: int | slice) -> Run | list[Run]:
        return self.runs[index]

    def _summary(self) -> list[str]:
        entries = self.document["entries"]
        done = sum(entry["state"] == "done" for entry in entries)
        return [f"Grid {self.document['grid']}: {done} of {len(entries)} runs done, with the tag {self.tag}"]
