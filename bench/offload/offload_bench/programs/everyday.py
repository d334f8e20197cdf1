"""Usage: everyday.py numpy|torch N PASSES. Prints the least seconds of each call; none if PyTorch has no GPU.

The port to PyTorch copies the operands to the GPU and the results back. Every result is checked.
"""

import importlib
import importlib.util
import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass
class Work:
    call: Callable[..., Any]
    """Of NumPy or PyTorch, and the operands."""
    operands: list[Array]
    equation: Callable[..., tuple[list[Array], list[Array]]]
    """Of the results: two lists of factors with equal products. A vector stands for a diagonal."""


def everyday_work(n: int) -> dict[str, Work]:
    random = np.random.default_rng(1)
    a, b = random.standard_normal((n, n)), random.standard_normal((n, n))
    z = a + 1j * b
    definite = a + a.T
    definite[np.diag_indices(n)] += 4 * np.sqrt(n)
    sides = b[:, :16].copy()
    half = a[: n // 2, : n // 2].copy()
    return {
        "matmul": Work(lambda _, x, y: x @ y, [a, b], lambda c: ([c], [a, b])),
        "gram": Work(lambda _, x: x.T @ x, [a], lambda c: ([c], [a.T, a])),
        "complex": Work(lambda _, x: x @ x, [z], lambda c: ([c], [z, z])),
        "solve": Work(lambda lib, x, y: lib.linalg.solve(x, y), [a, sides], lambda x: ([a, x], [sides])),
        "inv": Work(lambda lib, x: lib.linalg.inv(x), [a], lambda x: ([a, x], [np.ones(n)])),
        "cholesky": Work(lambda lib, x: lib.linalg.cholesky(x), [definite], lambda f: ([f, f.T], [definite])),
        "qr": Work(lambda lib, x: lib.linalg.qr(x), [a], lambda q, r: ([q, r], [a])),
        "eigh": Work(lambda lib, x: lib.linalg.eigh(x), [definite], lambda w, v: ([v, w, v.T], [definite])),
        "svd N/2": Work(lambda lib, x: lib.linalg.svd(x), [half], lambda u, s, vh: ([u, s, vh], [half])),
    }


def probed(factors: list[Array]) -> Array:
    """Their product with a fixed vector. einsum calls no BLAS, which is being timed."""
    vector: Array = np.random.default_rng(2).uniform(0.5, 1, factors[-1].shape[-1:])
    for factor in reversed(factors):
        vector = factor * vector if factor.ndim == 1 else np.einsum("ij,j", factor, vector)
    return vector


def seconds_of(name: str, work: Work, library: Any) -> float:
    start = time.perf_counter()
    operands = work.operands if library is np else [library.from_numpy(each).cuda() for each in work.operands]
    result = work.call(library, *operands)
    parts = [
        part if library is np else part.cpu().numpy()
        for part in (result if isinstance(result, tuple) else [result])
    ]
    seconds = time.perf_counter() - start
    found, expected = map(probed, work.equation(*parts))
    if not np.abs(found - expected).max() < 1e-6 * np.abs(expected).max():
        sys.exit(f"the result of {name} is wrong")
    return seconds


def main() -> None:
    name, size, passes = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    library = importlib.import_module(name) if importlib.util.find_spec(name) else None
    times = {}
    if library is not None and (library is np or library.cuda.is_available()):
        for call, work in everyday_work(size).items():
            times[call] = min(seconds_of(call, work, library) for _ in range(passes))
    print(json.dumps(times))


if __name__ == "__main__":
    main()
