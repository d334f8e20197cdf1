"""What the tests of accelerated NumPy share. They use the first accelerator, which is PoCL without a GPU."""

import functools
import json
import subprocess
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
import splitpoint
from numpy.typing import DTypeLike, NDArray
from splitpoint import _programs

Array = NDArray[Any]
WHOLE_FUNCTIONS = ("eigh", "eigvalsh", "svd")


@functools.cache
def _device_ids() -> list[str]:
    answer = subprocess.run([_programs.COMMAND_LINE, "devices", "--json"], capture_output=True, check=True)
    return [device["id"] for device in json.loads(answer.stdout)["devices"]]


def device_of(kind: str) -> str:
    """The kind is `cpu` or `accelerator`."""
    for device in _device_ids():
        if (device == "cpu") == (kind == "cpu"):
            return device
    pytest.skip("there is no GPU, and PoCL is not installed")


def lacks(device: str, function: str) -> bool:
    return device.startswith("opencl") and function in WHOLE_FUNCTIONS


def matrix(rows: int, columns: int, dtype: DTypeLike = np.float64, seed: int = 1) -> Array:
    real, imaginary = np.random.default_rng(seed).uniform(-1, 1, (2, rows, columns))
    return np.array(real + 1j * imaginary if np.dtype(dtype).kind == "c" else real, dtype)


def dominant(order: int, dtype: DTypeLike = np.float64) -> Array:
    """Either triangle makes a positive definite matrix, and the two differ."""
    result = matrix(order, order, dtype)
    np.fill_diagonal(result, np.arange(2 * order, 3 * order))
    return result


def fates() -> dict[str, dict[str, int]]:
    """What became of the calls since the last time of asking, by function."""
    return {
        name: counter.stayed | ({"offloaded": counter.offloaded} if counter.offloaded else {})
        for name, counter in splitpoint.counters(reset=True).items()
        if counter.calls
    }


def accelerated(device: str, call: Callable[[], Any]) -> tuple[Any, dict[str, dict[str, int]]]:
    fates()
    with splitpoint.accelerate(split=device):
        return call(), fates()


def python(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, check=False, timeout=500)
