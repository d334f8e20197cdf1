#!/usr/bin/env python3
"""Times NumPy with and without `splitpoint-cli exec`, and beside PyTorch, and prints each ratio with its target."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

Times = dict[str, float]
SCRIPT = Path(__file__).resolve()
CLI = str(SCRIPT.with_name("splitpoint-cli"))
SMALL_CALLS = 20_000


def time_product(multiply: Callable[[], np.ndarray], a: np.ndarray, b: np.ndarray, samples: int) -> tuple[float, float]:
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


def large_products(size: int, samples: int, with_torch: bool) -> Times:
    a, b = (np.random.default_rng(seed).uniform(-1, 1, (size, size)) for seed in (0, 1))
    times = dict(zip(("first", "numpy"), time_product(lambda: a @ b, a, b, samples)))
    if with_torch:
        try:
            import torch
        except ImportError:
            return times
        if torch.cuda.is_available():
            x, y = torch.from_numpy(a), torch.from_numpy(b)
            times["torch"] = time_product(lambda: (x.cuda() @ y.cuda()).cpu().numpy(), a, b, samples)[1]
    return times


def small_products() -> Times:
    """NumPy makes one dgemm call for each matrix of a stack, with no Python in between."""
    a, b, c = (np.random.default_rng(seed).uniform(-1, 1, (SMALL_CALLS, 2, 2)) for seed in range(3))
    times = []
    for _ in range(100):
        # The thread's own time: these calls never wait, and other programs should not count.
        start = time.thread_time()
        np.matmul(a, b, out=c)
        times.append(time.thread_time() - start)
    return {"call": statistics.median(times) / SMALL_CALLS}


def measure(part: str, options: argparse.Namespace, prefix: list[str]) -> tuple[Times, dict]:
    """Runs a part in a process of its own. Returns its times, and the summary of `exec` if that is the prefix."""
    with tempfile.NamedTemporaryFile("r") as answer:
        command = [sys.executable, str(SCRIPT), f"--size={options.size}", f"--samples={options.samples}"]
        done = subprocess.run([*prefix, *command, "--part", part, answer.name], check=False, capture_output=True,
                              text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)
        if part == "large":
            print(done.stderr, end="", file=sys.stderr)
        return json.load(answer), json.loads(done.stdout)["calls"][0] if prefix else {}


def compare(options: argparse.Namespace, database: str) -> None:
    size = options.size
    subprocess.run([CLI, "find", "--db", database, "-q", "--memory=pageable", f"--sizes={size}"], check=True,
                   stdout=subprocess.DEVNULL)
    has_policy = subprocess.run([CLI, "policy", "--db", database], check=False).returncode == 0
    prefix = [CLI, "exec", "--db", database, "--json", "-q"]

    without, _ = measure("peers", options, [])
    ours, calls = measure("large", options, prefix + ([] if has_policy else ["--force"]) + ["--"])
    print(f"\nNumPy {np.__version__}, f64 a @ b at N = {size}; {calls['offloaded']} of {calls['count']} calls "
          f"went through Splitpoint{'' if has_policy else ', forced'}")
    print(f"  with exec      {ours['numpy'] * 1e3:9.1f} ms   first call {ours['first'] * 1e3:.0f} ms")
    for name, key, target in (("without", "numpy", 15), ("PyTorch", "torch", 2)):
        if key in without:
            print(f"  {name:14} {without[key] * 1e3:9.1f} ms   {without[key] / ours['numpy']:.2f}x ours, target {target}x")
        else:
            print(f"  {name:14} is not installed, or sees no GPU")

    plain, hooked = [], []
    for _ in range(5):
        plain.append(measure("small", options, [])[0]["call"] * 1e9)
        times, calls = measure("small", options, prefix + ["--"])
        hooked.append(times["call"] * 1e9)
    extra = statistics.median(hooked) - statistics.median(plain)
    print(f"A 2 x 2 dgemm call, below the threshold; {calls['count']} calls were seen in each process")
    print(f"  {statistics.median(hooked):.0f} ns with exec, {statistics.median(plain):.0f} ns without: "
          f"{extra:.0f} ns extra, target under 100 ns")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=8192, help="N; the targets are for 8192 on an H100")
    parser.add_argument("--samples", type=int, default=7)
    parser.add_argument("--part", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.part:
        part, answer = options.part
        times = small_products() if part == "small" else large_products(options.size, options.samples, part == "peers")
        Path(answer).write_text(json.dumps(times))
    else:
        with tempfile.TemporaryDirectory() as folder:
            compare(options, f"{folder}/runs.db")


if __name__ == "__main__":
    main()
