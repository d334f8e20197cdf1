"""Stored runs as DataFrames and charts."""

import base64
import io
import json
import re
import subprocess
from pathlib import Path

import matplotlib.style
import pandas as pd
import pytest
import splitpoint
from splitpoint._programs import COMMAND_LINE

TEXTS = ["=1+1", "'=kept", "'plain", "--json", "--", "NA", "007", '$a$ <b>"x",\\n;é', "[a,b]", " @x", "exec"]


def cli(*words: str) -> bytes:
    return subprocess.run([COMMAND_LINE, *words], capture_output=True, check=True).stdout


@pytest.fixture
def example() -> splitpoint.Run:
    """A real run beside a GPU, of those that come with the program."""
    cli("examples", "valley")
    return splitpoint.load()


def test_points_have_the_columns_and_numbers_of_the_export(example: splitpoint.Run) -> None:
    exported = pd.read_csv(io.BytesIO(cli("export", "last", "-o", "-")), dtype=str)
    points = splitpoint.points(example)
    assert list(points) == list(exported) and len(points) > 10
    for name in points.select_dtypes("number"):
        assert points[name].astype(float).equals(exported[name].astype(float)), name
    assert points["shares"][0] == tuple(example.document["points"][0]["shares"])
    assert points["started"][0] == pd.Timestamp(example.document["started"])


def test_dtypes_do_not_depend_on_the_values(example: splitpoint.Run) -> None:
    kinds = example.points.dtypes
    assert [str(kinds[name]) for name in ("m", "share", "chunks", "out_of_core", "alpha", "accuracy")] == [
        *("int64", "float64", "Int64", "boolean", "float64", "float64")
    ]
    assert splitpoint.points(db="empty.db").dtypes.equals(kinds)
    assert splitpoint.runs(db="empty.db").dtypes.equals(splitpoint.runs().dtypes)


def test_tables_leave_out_no_member_of_the_documents(example: splitpoint.Run) -> None:
    assert set(json.loads(cli("list", "--json"))[0]) == {"id", *splitpoint.runs()}
    assert set(example.document["best"][0]) <= set(example.verdicts)
    assert list(example.verdicts["sentence"]) == [best["sentence"] for best in example.document["best"]]


def test_failed_and_wrong_points_have_no_time(example: splitpoint.Run) -> None:
    document = json.loads(cli("export", "last", "--format", "json", "-o", "-"))
    document["points"][0].update(status="wrong")
    document["points"][1].update(status="failed", samples_s=[], median_s=None, message="-out of memory")
    Path("faulty.json").write_text(json.dumps(document))
    cli("import", "faulty.json", "--db", "faulty.db")
    points = splitpoint.points(db="faulty.db")
    assert points.loc[:2, "status"].tolist() == ["wrong", "failed", "ok"]
    assert points.loc[:2, ["median_s", "gflops"]].isna().values.tolist() == [[True] * 2] * 2 + [[False] * 2]
    assert points["message"][1] == "-out of memory"


def test_text_stays_as_it_was() -> None:
    for text in TEXTS:
        run = splitpoint.run(sizes=4, devices="cpu", samples=1, name=text)
        assert run.name == text
        assert run.id in splitpoint.runs(text).index
    assert list(splitpoint.points()["name"]) == TEXTS
    assert list(splitpoint.runs()["name"]) == TEXTS[::-1]


def test_runs_are_filtered_and_named_in_many_ways(example: splitpoint.Run) -> None:
    own = splitpoint.run(sizes=[(8, 4, 2)], devices="cpu", samples=1, precision="f32")
    assert list(splitpoint.runs().index) == [own.id, example.id]
    assert splitpoint.runs(precision="f32", size=(8, 4, 2))["sizes"].to_dict() == {own.id: ((8, 4, 2),)}
    both = splitpoint.points(example, own)
    assert both.equals(splitpoint.points()) and both.equals(splitpoint.points([example.id], "last", own))
    row = splitpoint.runs().iloc[0]
    assert splitpoint.points(row).equals(own.points) and splitpoint.points(both["run"]).equals(both)
    assert splitpoint.load(row).id == splitpoint.load(own).id == own.id
    assert splitpoint.runs(123456).empty
    with pytest.raises(splitpoint.InputError, match="one run, not 2"):
        splitpoint.load(splitpoint.runs())
    assert splitpoint.points(splitpoint.runs(tag="none")).empty
    with pytest.raises(splitpoint.InputError, match="99"):
        splitpoint.points(99)
    with pytest.raises(splitpoint.InputError, match="indexed by id"):
        splitpoint.points(both)


def test_the_chart_draws_the_points(example: splitpoint.Run) -> None:
    points = example.points
    size = int(points["m"][0])
    figure = example.plot(only=size, metric="gflops", no_predictions=True)
    drawn = {round(y, 3) for line in figure.axes[0].lines for y in line.get_ydata()}
    assert figure.axes[0].get_ylabel() == "Rate (GFLOP/s)"
    assert drawn == {round(rate, 3) for rate in points.loc[points["m"] == size, "gflops"]}
    with pytest.raises(splitpoint.InputError, match="unknown view 'pie'; choose from shares"):
        example.plot(view="pie")


@pytest.mark.parametrize("view", ["heat-map", "sizes", "best-share", "overview"])
def test_other_views_are_pictures_too(example: splitpoint.Run, view: str) -> None:
    assert example.plot(view=view).png().startswith(b"\x89PNG")


def test_a_notebook_shows_verdicts_and_chart_with_text_as_text(example: splitpoint.Run) -> None:
    text = '$\\x{$ <script>"""+\'é'
    point = example.verdicts["point"][0]
    cli("edit", "last", f"--name={text}", f"--notes=Point #{point}: {text}")
    run = splitpoint.load()
    page = run._repr_html_()
    assert "&lt;script&gt;" in page and "<script" not in page and run.verdicts["sentence"][0] in page
    assert base64.b64decode(re.findall('base64,([^"]+)', page)[0]).startswith(b"\x89PNG")
    figure = run.plot()
    assert figure.texts[0].get_text().endswith(text)
    assert text in [note.get_text() for note in figure.axes[0].texts]


def test_the_chart_keeps_its_own_style(example: splitpoint.Run) -> None:
    usual = example.plot().png()
    with matplotlib.style.context("dark_background"):
        assert example.plot().png() == usual
        assert matplotlib.rcParams["figure.facecolor"] == "black"


def test_the_chart_command_writes_only_scripts(example: splitpoint.Run) -> None:
    cli("chart", "last", "-o", "curves.py")
    assert Path("curves.py").read_bytes() == cli("chart", "last", "-o", "-")
    refused = subprocess.run([COMMAND_LINE, "chart", "last", "-o", "curves.png"], capture_output=True)
    assert refused.returncode == 2 and b"ends in .py" in refused.stderr and not Path("curves.png").exists()
