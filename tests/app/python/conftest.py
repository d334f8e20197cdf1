"""Keeps every test away from the user's own database and policy."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def scratch_home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.delenv("SPLITPOINT_DB", raising=False)
    monkeypatch.chdir(tmp_path)
