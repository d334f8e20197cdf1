"""Runs the examples of docs/python.md."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
import splitpoint
from splitpoint._counters import REASONS

PAGE = (Path(__file__).parents[3] / "docs/python.md").read_text()


def examples_under(heading: str) -> list[str]:
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^```python\n(.*?)^```", section, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("index", [0, 1])
def test_an_example_of_faster_numpy_runs_by_itself(index: int) -> None:
    examples = examples_under("Making NumPy faster")
    assert len(examples) == 2
    subprocess.run([sys.executable, "-c", examples[index]], check=True)


def test_every_reason_of_a_counter_is_explained() -> None:
    assert [reason for reason in REASONS if f"\n| `{reason}` | " not in PAGE] == []


def test_the_experiments_run_one_after_another() -> None:
    if splitpoint.devices()["default"].sum() < 2:
        pytest.skip("the examples need a second device")
    names: dict[str, Any] = {}
    for example in examples_under("Experiments"):
        exec(example, names)
    assert names["times"].shape == (5, 2) and (names["times"] > 0).all(axis=None)
    assert list(names["grid"].verdicts["precision"]) == ["f32", "f64"]
    assert Path("rates.pdf").read_bytes().startswith(b"%PDF")
