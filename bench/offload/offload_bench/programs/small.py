"""Usage: small.py stacks|mix|switched N [POLICY]. Prints the typical seconds of calls that stay on the CPU."""

import functools
import importlib
import json
import os
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np

Works = dict[str, Callable[[], object]]
Times = dict[str, float]


def own_time(work: Callable[[], object], repeats: int = 1) -> float:
    """The thread's own time: these calls never wait, and other programs should not count."""
    start = time.thread_time()
    for _ in range(repeats):
        work()
    return (time.thread_time() - start) / repeats


def typical_times(one_round: Callable[[], Times]) -> Times:
    """The median of each, over some seconds on the first core."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    rounds = []
    end = time.monotonic() + 3
    while time.monotonic() < end:
        rounds.append(one_round())
    return {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}


def everyday_calls(size: int) -> Works:
    a = np.random.default_rng(1).uniform(-1, 1, (size, size))
    gram = a.T @ a + np.eye(size)
    return {
        "a @ b": lambda: a @ gram,
        "a.T @ a": lambda: a.T @ a,
        "np.matmul": lambda: np.matmul(a, gram),
        "np.dot": lambda: np.dot(a, gram),
        "ndarray.dot": lambda: a.dot(gram),
        "solve": lambda: np.linalg.solve(a, gram),
    } | {
        name: functools.partial(getattr(np.linalg, name), gram)
        for name in ("inv", "cholesky", "qr", "eigh", "eigvalsh", "svd")
    }


def stacks(size: int) -> Times:
    """NumPy makes one call for each matrix of a stack, with no Python in between."""
    count = 20_000
    a, b, c = (np.random.default_rng(seed).uniform(-1, 1, (count, size, size)) for seed in range(3))
    works: Works = {"dgemm": lambda: np.matmul(a, b, out=c), "dgetrf": lambda: np.linalg.det(a)}
    return typical_times(lambda: {name: own_time(work) / count for name, work in works.items()})


def mix(size: int) -> Times:
    works = everyday_calls(size)
    return typical_times(lambda: {name: own_time(work) for name, work in works.items()})


def switched(size: int) -> Times:
    """With `accelerate` on and off in turn."""
    splitpoint = importlib.import_module("splitpoint")
    splitpoint.accelerate(policy=sys.argv[3])
    works = everyday_calls(size)

    def one_round() -> Times:
        times = {}
        for name, work in works.items():
            own_time(work, 100)  # Or the first of the two would also pay for warming the caches.
            times[f"{name} accelerated"] = own_time(work, 100)
            with splitpoint.accelerate(False):
                times[name] = own_time(work, 100)
        return times

    times = typical_times(one_round)
    if any(
        list(counter.stayed) != ["policy"] or counter.offloaded for counter in splitpoint.counters().values()
    ):
        sys.exit(f"not every call was left to NumPy by the policy:\n{splitpoint.counters()}")
    return times


if __name__ == "__main__":
    print(json.dumps({"stacks": stacks, "mix": mix, "switched": switched}[sys.argv[1]](int(sys.argv[2]))))
