#!/usr/bin/env python3
"""A figure from Splitpoint, with its data. It needs matplotlib 3.6 or later.

    python3 SCRIPT [FILE]

writes FILE, or else a PDF that is named like the script.
"""

import sys
from math import ceil, nan  # noqa: F401 (for the data)
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

Data = dict[str, Any]

# Values are in the units of the axes' labels, with shares in percent. A nan is a gap. "low" and "high"
# are the ends of each point's interval.
FIGURE: Data = {}

SIZE = FIGURE["font_size"]
UNIT = SIZE / 13  # Lines and markers grow with the font.
INK, MUTED = "#1c2128", "#454c56"
LINES = {"dashed": (0, (4, 2.5)), "dash-dot": (0, (5, 2, 1, 2)), "dotted": (0, (1, 2)), "broad": "solid"}
MARKERS = {
    "none": ("none", 0),
    "circle": ("o", 6),
    "square": ("s", 6),
    "diamond": ("D", 6),
    "triangle": ("^", 7),
    "wedge": ("v", 7),
    "ring": ("o", 14),
    "cross": ("x", 8),
    "plus": ("+", 10),
    "warning": ("^", 16),
}
SETTINGS: dict[Any, Any] = {
    "font.family": [FIGURE["font"], "sans-serif"],
    "font.size": SIZE,
    # Set this to True for mathematics between dollar signs.
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": INK,
    "axes.edgecolor": MUTED,
    "axes.linewidth": UNIT,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
    "legend.borderaxespad": 0.2,
    "legend.columnspacing": 0.8,
    "legend.handletextpad": 0.4,
    "legend.labelspacing": 0.25,
    # Publishers refuse the Type 3 fonts that matplotlib would embed.
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "svg.fonttype": "none",
}


def look(style: Data, ring_scale: float = 1) -> Data:
    """The arguments with which matplotlib draws a style."""
    marker, size = MARKERS[style["marker"]]
    encloses = style["marker"] in ("ring", "warning")
    broad = style["line"] == "broad"
    return {
        "color": (style["colour"] + "60") if broad else style["colour"],
        "linestyle": LINES.get(style["line"], style["line"]),
        "linewidth": (8 if broad else 1.7) * UNIT,
        "marker": marker,
        "markersize": size * UNIT * (ring_scale if encloses else 1),
        "markeredgecolor": style["colour"],
        "markeredgewidth": 1.1 * UNIT,
        "markerfacecolor": "none" if encloses else "white" if style["hollow"] else style["colour"],
    }


def stretched(end: float, finest: float) -> tuple[Any, Any]:
    """A scale on which the distance of a share from `end` runs logarithmically, and its inverse."""
    span = np.log1p(100 / finest)

    def forward(share: Any) -> Any:
        place = abs(end - 100 * np.log1p(abs(end - share) / finest) / span)
        return np.where((share > 0) & (share < 100), place, share)

    def inverse(place: Any) -> Any:
        share = abs(end - finest * np.expm1(np.minimum(abs(end - place), 100) / 100 * span))
        return np.where((place > 0) & (place < 100), share, place)

    return forward, inverse


def set_axis(axes: Axes, name: str, axis: Data) -> None:
    set_scale = getattr(axes, f"set_{name}scale")
    if axis["stretch"]:
        set_scale("function", functions=stretched(*axis["stretch"]))
    elif axis["log"]:
        set_scale("log")
    if axis["ticks"] is not None:
        values, labels = [tick[0] for tick in axis["ticks"]], [tick[1] for tick in axis["ticks"]]
        getattr(axes, f"set_{name}ticks")(values, labels)
    getattr(axes, f"set_{name}lim")(axis["range"])


def draw_panel(axes: Axes, panel: Data) -> None:
    for box in panel["boxes"]:
        (left, right), (bottom, top) = box["x"], box["y"]
        axes.add_patch(Rectangle((left, bottom), right - left, top - bottom, color=box["colour"], lw=0.2))
        if box["imported"]:
            axes.plot((left + right) / 2, (bottom + top) / 2, "o", ms=5 * UNIT, mfc="white", mec=INK)
    for series in panel["series"]:
        if series["low"] is not None:
            low, high = (np.array(series[end], dtype=float) for end in ("low", "high"))
            axes.vlines(series["x"], low, high, color=series["style"]["colour"], lw=UNIT, alpha=0.6)
        axes.plot(series["x"], series["y"], **look(series["style"]))
    set_axis(axes, "x", panel["x"])
    set_axis(axes, "y", panel["y"])
    for row, (x, label) in enumerate(panel["rules"]):
        axes.axvline(x, color=MUTED, linestyle="dashed", linewidth=UNIT)
        on_left = axes.transLimits.transform(axes.transScale.transform((x, 1)))[0] > 0.5
        offset = (-3 if on_left else 3, -SIZE * 1.3 * (row + 1))
        place: Data = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points"}
        axes.annotate(label, (x, 1), offset, ha="right" if on_left else "left", **place)
    for note in panel["notes"]:
        frame = {"boxstyle": "round,pad=0.2", "fc": "white", "ec": MUTED, "lw": 0.8 * UNIT}
        leader = {"arrowstyle": "-", "color": MUTED, "lw": 0.8 * UNIT, "shrinkA": 0}
        place = {"textcoords": "axes fraction", "ha": "center", "va": "center", "in_layout": False}
        axes.annotate(note["text"], note["point"], note["place"], bbox=frame, arrowprops=leader, **place)
    axes.set_title(panel["title"], loc="left", fontsize=SIZE, fontweight="bold", pad=3)
    axes.minorticks_off()
    axes.tick_params(length=4 * UNIT, width=UNIT, pad=2 * UNIT)
    axes.tick_params(labelbottom=panel["numbers"][0], labelleft=panel["numbers"][1])
    axes.grid(axis="x" if panel["boxes"] else "both", color="#ebebec", linewidth=UNIT)


def add_legend(owner: Any, **options: Any) -> Any:
    keys = [Line2D([], [], **look(style, 0.65)) for _, style in FIGURE["legend"]]
    # Set afterwards, as matplotlib would leave out a label that starts with an underscore.
    legend = owner.legend(keys, ["key"] * len(keys), **options)
    for text, (label, _) in zip(legend.get_texts(), FIGURE["legend"]):
        text.set_text(label)
    return legend


def surround(figure: Figure, first: Axes) -> tuple[float, float]:
    """Draws the heading and the legend, and returns the width and height that they leave to the plots."""

    def size_of(artist: Any) -> Any:
        figure.draw_without_rendering()
        return artist.get_window_extent().size / figure.bbox.size

    width, height = 1.0, 0.995
    title: Data = {"fontsize": SIZE * 14 / 13, "fontweight": "bold"}
    for text, font in ((FIGURE["title"], title), (FIGURE["subtitle"], {"color": MUTED})):
        if text:
            height -= size_of(figure.text(0.005, height, text, va="top", **font))[1] + 0.01
    if FIGURE["legend_place"] == "inside":
        add_legend(first, loc="best", frameon=True, edgecolor="#ebebec")
    elif FIGURE["legend_place"] == "right":
        for columns in range(1, 5):
            legend = add_legend(figure, loc="upper right", bbox_to_anchor=(1, height), ncols=columns)
            if size_of(legend)[1] <= height or columns == 4:
                break
            legend.remove()
        width -= size_of(legend)[0]
    elif FIGURE["legend_place"] == "top":
        for rows in range(1, len(FIGURE["legend"]) + 1):
            columns = ceil(len(FIGURE["legend"]) / rows)
            legend = add_legend(figure, loc="upper center", bbox_to_anchor=(0.5, height), ncols=columns)
            if size_of(legend)[0] <= 1 or columns == 1:
                break
            legend.remove()
        height -= size_of(legend)[1]
    return width, height


def draw() -> Figure:
    figure = Figure(figsize=FIGURE["inches"], dpi=FIGURE["dpi"])
    columns, panels = FIGURE["columns"], FIGURE["panels"]
    grid = figure.add_gridspec(ceil(len(panels) / columns), columns)
    all_axes = [figure.add_subplot(grid[index]) for index in range(len(panels))]
    for axes, panel in zip(all_axes, panels):
        draw_panel(axes, panel)
    if len(panels) == 1:
        all_axes[0].set(xlabel=FIGURE["x_label"], ylabel=FIGURE["y_label"])
    else:
        figure.supxlabel(FIGURE["x_label"], fontsize=SIZE)
        figure.supylabel(FIGURE["y_label"], fontsize=SIZE)
    width, height = surround(figure, all_axes[0])
    figure.set_layout_engine("constrained", rect=(0, 0, width, height), w_pad=0.02, h_pad=0.02)
    if colours := FIGURE["colours"]:
        scale = (LogNorm if colours["log"] else Normalize)(*colours["range"])
        bar = figure.colorbar(ScalarMappable(scale, colours["map"]), ax=all_axes, label=colours["label"])
        bar.set_ticks([tick[0] for tick in colours["ticks"]], labels=[tick[1] for tick in colours["ticks"]])
        bar.minorticks_off()
    return figure


if __name__ == "__main__":
    with matplotlib.rc_context(SETTINGS):
        draw().savefig(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_suffix(".pdf"))
