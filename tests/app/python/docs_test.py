"""Runs the examples of docs/python.md."""

import re
from pathlib import Path
from typing import Any

import pytest
import splitpoint

PAGE = (Path(__file__).parents[3] / "docs/python.md").read_text()


def examples_under(heading: str) -> list[str]:
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^```python\n(.*?)^```", section, re.MULTILINE | re.DOTALL)


def test_the_experiments_run_one_after_another() -> None:
    if splitpoint.devices()["default"].sum() < 2:
        pytest.skip("the examples need a second device")
    names: dict[str, Any] = {}
    for example in examples_under("Experiments"):
        exec(example, names)
    assert names["times"].shape == (5, 2) and (names["times"] > 0).all(axis=None)
    assert list(names["grid"].verdicts["precision"]) == ["f32", "f64"]
    assert Path("rates.pdf").read_bytes().startswith(b"%PDF")
