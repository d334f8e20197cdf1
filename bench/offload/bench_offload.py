#!/usr/bin/env python3
"""Times NumPy with and without `splitpoint-cli exec` and `profile`, and beside PyTorch, and prints each ratio with its target."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

Times = dict[str, float]
SCRIPT = Path(__file__).resolve()
CLI = str(SCRIPT.with_name("splitpoint-cli"))
SMALL_CALLS = 20_000
MIX_SIZE = 200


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


def own_time(work: Callable[[], object]) -> float:
    """The thread's own time: these calls never wait, and other programs should not count."""
    start = time.thread_time()
    work()
    return time.thread_time() - start


def typical_times(works: dict[str, Callable[[], object]]) -> Times:
    """The median of each, taken in turn for some seconds on the first core."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    rounds = []
    end = time.monotonic() + 3
    while time.monotonic() < end:
        rounds.append({name: own_time(work) for name, work in works.items()})
    return {name: statistics.median(each[name] for each in rounds) for name in works}


def small_calls() -> Times:
    """NumPy makes one call for each matrix of a stack, with no Python in between."""
    a, b, c = (np.random.default_rng(seed).uniform(-1, 1, (SMALL_CALLS, 2, 2)) for seed in range(3))
    works: dict[str, Callable[[], object]] = {"dgemm": lambda: np.matmul(a, b, out=c), "dgetrf": lambda: np.linalg.det(a)}
    return {name: seconds / SMALL_CALLS for name, seconds in typical_times(works).items()}


def everyday_mix() -> Times:
    """Small matrices, on which the cost of each call shows more than on large ones."""
    a = np.random.default_rng(1).uniform(-1, 1, (MIX_SIZE, MIX_SIZE))
    gram = a.T @ a + np.eye(MIX_SIZE)
    works: list[Callable[[], object]] = [
        lambda: a @ gram, lambda: a.T @ a, lambda: np.linalg.solve(a, gram), lambda: np.linalg.inv(a),
        lambda: np.linalg.cholesky(gram), lambda: np.linalg.qr(a), lambda: np.linalg.eigh(gram), lambda: np.linalg.svd(a)]
    return {"mix": sum(typical_times({str(index): work for index, work in enumerate(works)}).values())}


QUICK_PARTS = {"small": small_calls, "mix": everyday_mix}


def measure(part: str, options: argparse.Namespace, prefix: list[str]) -> tuple[Times, dict]:
    """Runs a part in a process of its own. Returns its times, and the document of the command that is the prefix."""
    with tempfile.NamedTemporaryFile("r") as answer:
        command = [sys.executable, str(SCRIPT), f"--size={options.size}", f"--samples={options.samples}"]
        done = subprocess.run([*prefix, *command, "--part", part, answer.name], check=False, capture_output=True,
                              text=True, env=os.environ | ({"OPENBLAS_NUM_THREADS": "1"} if part in QUICK_PARTS else {}))
        if done.returncode != 0:
            sys.exit(done.stderr)
        if part == "large":
            print(done.stderr, end="", file=sys.stderr)
        return json.load(answer), json.loads(done.stdout) if prefix else {}


def compare(options: argparse.Namespace, database: str) -> None:
    size = options.size
    subprocess.run([CLI, "find", "--db", database, "-q", "--memory=pageable", f"--sizes={size}"], check=True,
                   stdout=subprocess.DEVNULL)
    has_policy = subprocess.run([CLI, "policy", "--db", database], check=False).returncode == 0
    prefix = [CLI, "exec", "--db", database, "--json", "-q"]

    without, _ = measure("peers", options, [])
    ours, summary = measure("large", options, prefix + ([] if has_policy else ["--force"]) + ["--"])
    calls = summary["calls"][0]
    print(f"\nNumPy {np.__version__}, f64 a @ b at N = {size}; {calls['offloaded']} of {calls['count']} calls "
          f"went through Splitpoint{'' if has_policy else ', forced'}")
    print(f"  with exec      {ours['numpy'] * 1e3:9.1f} ms   first call {ours['first'] * 1e3:.0f} ms")
    for name, key, target in (("without", "numpy", 15), ("PyTorch", "torch", 2)):
        if key in without:
            print(f"  {name:14} {without[key] * 1e3:9.1f} ms   {without[key] / ours['numpy']:.2f}x ours, target {target}x")
        else:
            print(f"  {name:14} is not installed, or sees no GPU")


def side_by_side(part: str, options: argparse.Namespace, command: list[str]) -> tuple[Times, Times, dict]:
    """The median times without and with the command, and the command's last document."""
    # Both processes run at once on one core, so that whatever slows the machine slows them alike.
    with ThreadPoolExecutor(2) as pool:
        rounds = [list(pool.map(lambda prefix: measure(part, options, prefix), ([], command))) for _ in range(options.samples)]
    plain, hooked = ({name: statistics.median(each[side][0][name] for each in rounds) for name in rounds[0][0][0]}
                     for side in (0, 1))
    return plain, hooked, rounds[-1][1][1]


def overhead(options: argparse.Namespace, database: str) -> None:
    plain, hooked, summary = side_by_side("small", options, [CLI, "exec", "--db", database, "--json", "-q", "--"])
    for routine in summary["routines"]:
        name = routine["name"]
        print(f"A 2 x 2 {name} call that stays on the CPU; {routine['count']} calls were seen in each process")
        print(f"  {hooked[name] * 1e9:.0f} ns with exec, {plain[name] * 1e9:.0f} ns without: "
              f"{(hooked[name] - plain[name]) * 1e9:.0f} ns extra, target under 100 ns")
    plain, hooked, summary = side_by_side("mix", options, [CLI, "profile", "--db", database, "--json", "--"])
    print(f"NumPy {np.__version__}, eight everyday calls at N = {MIX_SIZE}; {len(summary['routines'])} routines were seen")
    print(f"  {hooked['mix'] * 1e3:.2f} ms with profile, {plain['mix'] * 1e3:.2f} ms without: "
          f"{hooked['mix'] / plain['mix'] - 1:+.1%}, target under 2%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=8192, help="N; the targets are for 8192 on an H100")
    parser.add_argument("--samples", type=int, default=7)
    parser.add_argument("--overhead", action="store_true", help="only the cost of calls that stay on the CPU")
    parser.add_argument("--part", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.part:
        part, answer = options.part
        times = QUICK_PARTS[part]() if part in QUICK_PARTS else large_products(options.size, options.samples, part == "peers")
        Path(answer).write_text(json.dumps(times))
    else:
        with tempfile.TemporaryDirectory() as folder:
            if not options.overhead:
                compare(options, f"{folder}/runs.db")
            overhead(options, f"{folder}/runs.db")


if __name__ == "__main__":
    main()
