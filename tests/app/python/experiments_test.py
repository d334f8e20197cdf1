"""Measuring from Python, with the real command line and worker."""

import json
import os
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import splitpoint
from splitpoint._flags import Value, flags

QUICK: dict[str, Value] = {"devices": "cpu", "threads": 1, "samples": 3}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sizes": [1024, (8, 4, 2)]}, ["--sizes=1024,8x4x2"]),
        ({"sizes": range(8, 25, 8)}, ["--sizes=8,16,24"]),
        ({"sizes": np.array([[8, 4, 2]]), "seed": np.int32(7)}, ["--sizes=8x4x2", "--seed=7"]),
        ({"sizes": np.linspace(8, 16, 2)}, ["--sizes=8,16"]),
        ({"shares": [0, 0.1, "75%", Fraction(15, 16), (0.2, 0.8)]}, ["--shares=0,0.1,75%,15/16,0.2:0.8"]),
        ({"devices": ["cpu", "cuda:0"]}, ["--devices=cpu,cuda:0"]),
        ({"devices": [["cpu", "cuda:0"], "cuda:1"]}, ["--devices=cpu,cuda:0;cuda:1"]),
        ({"transpose_a": True, "reuse": np.False_, "budget": None}, ["--transpose-a=true"]),
        ({"alpha": 1 - 2j, "beta": -1e-20}, ["--alpha=(1-2j)", "--beta=-1e-20"]),
        ({"extents": {"b": 64, "k": 32}, "a": Path("-a.npy")}, ["--extents=b=64,k=32", "--a=-a.npy"]),
        ({"only": (8, 4, 2), "name": ""}, ["--only=8x4x2", "--name", ""]),
    ],
)
def test_values_are_spelled_as_flags(options: dict[str, Value], words: list[str]) -> None:
    assert flags(options) == words


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sizes": (64, 32, 16)}, r"write \[\(64, 32, 16\)\] for one size, or \[64, 32, 16\]"),
        ({"sizes": []}, "from 1 to 10,000"),
        ({"sizes": range(10**15)}, "from 1 to 10,000"),
        ({"sizes": 8, "precision": np.float32}, "precision takes text or numbers"),
        ({"sizes": 8, "threads": [[1], [2]]}, "no list of lists"),
        ({"sizes": 8, "dry_run": True}, "not an option in Python"),
        ({"sizes": 8, "colour": "red"}, "--colour"),
        ({"sizes": -8}, "-8"),
        ({"sizes": 8, "devices": "cuda:99"}, "cuda:99"),
        ({"plan": 1024}, r"run\(sizes="),
        ({"plan": "--help"}, "--help"),
    ],
)
def test_bad_input_names_its_cause_and_stores_nothing(options: dict[str, Value], cause: str) -> None:
    with pytest.raises(splitpoint.InputError, match=cause):
        splitpoint.run(**options)
    assert splitpoint.runs().empty


def test_a_run_is_stored_and_shows_its_progress(capsys: pytest.CaptureFixture[str]) -> None:
    run = splitpoint.run(sizes=[16, (8, 4, 2)], transpose_a=True, name="Mine", **QUICK)
    assert "Measuring run 1 on cpu" in capsys.readouterr().err
    assert (run.id, run.name, run.status) == (1, "Mine", "done")
    assert run.points[["m", "n", "k", "samples"]].values.tolist() == [[16, 16, 16, 3], [8, 4, 2, 3]]
    assert run.points["transpose_a"].all()
    assert sorted(run.verdicts["median_s"]) == sorted(run.points["median_s"])
    assert "Size 8x4x2: " in repr(run)
    assert splitpoint.load("last").document == run.document

    splitpoint.run(sizes=8, quiet=True, **QUICK)
    assert capsys.readouterr().err == ""


def test_keywords_override_a_plan_file() -> None:
    Path("-plan.json").write_text(json.dumps({"sizes": 24, "precision": "f32", "name": "From the file"}))
    run = splitpoint.run(Path("-plan.json"), precision="c128", alpha=1 - 2j, name="", **QUICK)
    assert run.points[["m", "precision", "alpha", "name"]].values.tolist() == [[24, "c128", 1 - 2j, ""]]


def test_lists_of_settings_give_a_grid() -> None:
    grid = splitpoint.run(sizes=16, precision=["f32", "f64"], **QUICK)
    assert isinstance(grid, splitpoint.Grid)
    assert [run.id for run in grid] == [1, 2] and len(grid) == 2 and grid[1].id == 2
    assert list(grid.points["precision"]) == list(grid.verdicts["precision"]) == ["f32", "f64"]
    assert splitpoint.points(f"tag:{grid.tag}").equals(grid.points)
    assert "precision" in grid.plot().texts[0].get_text()


def test_find_searches_between_two_devices() -> None:
    if "opencl:0" not in splitpoint.devices().index:
        pytest.skip("there is no OpenCL device")
    run = splitpoint.find(sizes=64, devices=["cpu", "opencl:0"], samples=3)
    assert run.document["plan"]["goal"] == "find"
    assert run.verdicts["share"][0] in set(run.points["share"])


def test_a_run_remembers_its_database(monkeypatch: pytest.MonkeyPatch) -> None:
    there = splitpoint.run(sizes=8, db="other.db", **QUICK)
    listed = splitpoint.runs(db="other.db")
    monkeypatch.chdir("/")
    here = splitpoint.run(sizes=16, **QUICK)
    assert there.id == here.id
    assert list(splitpoint.points(there, here)["m"]) == [8, 16]
    assert list(splitpoint.points(listed[listed["status"] == "done"])["m"]) == [8]
    assert splitpoint.load(there).document == splitpoint.load(listed.loc[1]).document == there.document
    with pytest.raises(splitpoint.InputError, match="one database"):
        splitpoint.plot(there, here)


def test_a_run_without_a_result_raises_with_its_points() -> None:
    if "opencl:0" not in splitpoint.devices().index:
        pytest.skip("there is no OpenCL device")
    with pytest.raises(splitpoint.RunError, match="run 1: no point was measured: .*eigh") as raised:
        splitpoint.run(workload="eigh", sizes=32, devices=["cpu", "opencl:0"], shares=[1], samples=3)
    assert raised.value.result.points["median_s"].isna().all()


def test_a_failure_is_no_bad_input() -> None:
    with pytest.raises(splitpoint.Error, match="false") as raised:
        splitpoint.run(sizes=8, via="false")
    assert not isinstance(raised.value, splitpoint.InputError)


def test_devices_say_why_they_are_unavailable(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    devices = splitpoint.devices()
    assert devices.loc["cpu", "available"] and devices.loc["cpu", "default"]
    assert not devices.loc["cuda", "available"] and devices.loc["cuda", "reason"]


@pytest.mark.parametrize("whole_group", [False, True], ids=["a notebook's kernel", "a terminal"])
def test_ctrl_c_stops_the_worker_and_keeps_the_points(whole_group: bool) -> None:
    script = (
        "import signal, splitpoint; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "splitpoint.run(sizes=range(400, 2000), devices='cpu', threads=1, samples=5)"
    )
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as python:
        try:
            assert python.stderr is not None and "Measuring run 1" in python.stderr.readline()
            while python.poll() is None and splitpoint.points(1).empty:
                pass
        finally:
            (os.killpg if whole_group else os.kill)(python.pid, signal.SIGINT)
        said = python.communicate(timeout=60)[1]
    assert said.endswith("KeyboardInterrupt: what was measured is stored: splitpoint.points(1)\n")
    run = splitpoint.load(1)
    assert run.status == "stopped" and 0 < len(run.points) < 1600
    with pytest.raises(ProcessLookupError):
        os.killpg(python.pid, 0)
