"""Usage: multiply.py N SAMPLES [torch]. Prints the seconds of an f64 product, with `torch` also of PyTorch's."""

import importlib
import importlib.util
import json
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def time_product(multiply: Callable[[], Array], a: Array, b: Array, samples: int) -> tuple[float, float]:
    """The first call's time, and the median of the later ones. Every result is checked."""
    probe = np.random.default_rng(2).uniform(0.5, 1, len(a))
    # einsum has no BLAS threads, which would still spin during the next sample.
    expected = np.einsum("ij,j", a, np.einsum("ij,j", b, probe))
    times = []
    for _ in range(samples + 1):
        start = time.perf_counter()
        result = multiply()
        times.append(time.perf_counter() - start)
        if not np.abs(np.einsum("ij,j", result, probe) - expected).max() < 1e-11 * np.abs(expected).max():
            sys.exit("a product is wrong")
        del result
    return times[0], statistics.median(times[1:])


def main() -> None:
    size, samples = int(sys.argv[1]), int(sys.argv[2])
    a, b = (np.random.default_rng(seed).uniform(-1, 1, (size, size)) for seed in (0, 1))
    times = dict(zip(("first", "numpy"), time_product(lambda: a @ b, a, b, samples), strict=True))
    if sys.argv[3:] == ["torch"] and importlib.util.find_spec("torch") is not None:
        torch = importlib.import_module("torch")
        if torch.cuda.is_available():
            x, y = torch.from_numpy(a), torch.from_numpy(b)
            times["torch"] = time_product(lambda: (x.cuda() @ y.cuda()).cpu().numpy(), a, b, samples)[1]
    print(json.dumps(times))


if __name__ == "__main__":
    main()
