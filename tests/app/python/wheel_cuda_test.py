"""Which CUDA pip's build chooses, beside a fake driver and a fake toolkit."""

import os
import runpy
from pathlib import Path

import pytest

BUILD = runpy.run_path(str(Path(__file__).parents[3] / "packaging/wheel_cuda.py"))
CUDA_12 = ["nvidia-cublas-cu12", "nvidia-cusolver-cu12"]
CUDA_13 = ["cuda-toolkit[cublas,cusolver]==13.*"]


def fake(program: str, flag: str, answer: str, otherwise: str) -> None:
    Path(program).write_text(
        f'#!/bin/sh\ncase "$1" in *{flag}) echo "{answer}";; *) echo "{otherwise}";; esac\n'
    )
    Path(program).chmod(0o755)


@pytest.mark.parametrize(
    ("driver", "card", "toolkit", "variables", "fetched", "extra"),
    [
        ("580.65", "9.0", "13.1", {}, "", CUDA_13),
        ("580.65", "9.0", "12.4", {}, "", CUDA_12),
        ("550.54", "8.6", "13.1", {}, "12.9", CUDA_12),
        ("550.54", "8.6", "13.1", {"SPLITPOINT_NO_INSTALL": "1"}, "", CUDA_13),
        ("", "", "12.4", {"SPLITPOINT_CUDA_VERSION": "13.0"}, "13.0", CUDA_13),
        ("", "", "12.4", {"CUDAToolkit_ROOT": "/no/toolkit"}, "", []),
    ],
)
def test_the_extra_fits_the_toolkit_that_builds(
    driver: str,
    card: str,
    toolkit: str,
    variables: dict[str, str],
    fetched: str,
    extra: list[str],
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    fake("nvidia-smi", "driver_version", driver, card)
    fake("nvcc", "version", f"Cuda compilation tools, release {toolkit}, V{toolkit}.0", "sm_75")
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)
    for name in ("SPLITPOINT_NO_INSTALL", "SPLITPOINT_CUDA_VERSION", "CUDAToolkit_ROOT"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert BUILD["version_to_fetch"]() == fetched
    assert BUILD["dynamic_metadata"]({}, {}) == {"optional-dependencies": {"cuda": extra}}
