"""Draws the scripts that `splitpoint-cli chart` writes."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from ._command import ask
from ._flags import Value


class Chart(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def png(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi="figure", facecolor="white")
        return picture.getvalue()

    @property
    def screen_width(self) -> int:
        """In a browser's pixels, of which the picture has more."""
        return round(96 * self.get_figwidth())

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png(), {"width": self.screen_width}


def chart(runs: Sequence[str], options: Mapping[str, Value]) -> Chart:
    script: dict[str, Any] = {"__name__": "splitpoint_chart"}
    # It is our own program's script, in which users' text is only in string literals.
    exec(ask(["chart", "--output=-"], runs, options).output, script)
    script["Figure"] = Chart
    # Its colours are for white paper, whatever style the notebook has chosen.
    with matplotlib.style.context(["default", script["SETTINGS"]]):
        figure: Chart = script["draw"]()
    return figure
