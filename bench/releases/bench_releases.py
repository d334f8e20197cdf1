#!/usr/bin/env python3
"""Times the cases of bench-engine, bench-streams and bench-dense in this build and in another, by turns."""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

OWN = Path(__file__).resolve().with_name("splitpoint-cli")
TOLERATED = 1.03
ALONE = "--devices {device}"
BESIDE = "--devices cpu,{device}"
CONTRACTION = "--workload contraction --expression acbd,cdef->aebf"
CASES = {
    "small": f"{ALONE} --sizes 256,257,320,384,512,768,1024,1025,2048,4096,4097",
    "shapes": f"{ALONE} --sizes 65536x256x256,256x65536x256,256x256x65536,16384x1024x1024,1024x16384x1024,8192x8192x256",
    "large": f"{ALONE} --sizes 8191,8192,16384",
    "pageable": f"{ALONE} --sizes 256,1024,2048,4096,8192,16384 --memory pageable",
    **{name: f"{ALONE} --sizes 8192 --precision {name}" for name in ("f32", "tf32", "f16", "bf16")},
    "dynamic": f"{BESIDE} --sizes 512,4096,8192 --strategy dynamic --chunks 256",
    "cpu": "--devices cpu --sizes 1024,2048,4096",
    "gemv": f"{BESIDE} --workload gemv --sizes 16384 --shares 0,0.35,1 --strategy static,dynamic --chunks 256",
    "small-matvec": f"{ALONE} --workload small-matvec --memory resident",
    "cpu-matvec": "--devices cpu --workload small-matvec --vectors 5000",
    "small-chain": f"{BESIDE} --workload small-chain --shares 0,1",
    "cholesky": f"{ALONE} --workload cholesky --sizes 16384 --blocks 256 --methods local-panels",
    "lu": f"{ALONE} --workload lu --sizes 16384 --blocks 1024 --methods local-panels",
    "cpu-cholesky": "--devices cpu --workload cholesky --sizes 4096 --methods local-panels",
    "cpu-lu": "--devices cpu --workload lu --sizes 4096 --methods local-panels",
    "contraction": f"{ALONE} {CONTRACTION} --sizes 80",
    "pageable-contraction": f"{BESIDE} {CONTRACTION} --sizes 64 --shares 0.95,1 --memory pageable",
    "capped": f"{ALONE} --sizes 32768 --device-memory 4GiB --samples 2",
}


def measure(program: Path, flags: str, budget: float) -> dict[str, float]:
    """The median time of each point, by a name that two releases agree on."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(program), "--db", f"{folder}/runs.db", "--json", "-q", "run", "--tolerance", "0.002"]
        done = subprocess.run(
            [*command, "--budget", str(budget), *shlex.split(flags)], capture_output=True, check=False
        )
    if done.returncode != 0:
        raise RuntimeError(f"{program} exited with {done.returncode}: {done.stdout.decode()[-300:]}")
    times = {}
    for point in json.loads(done.stdout)["points"]:
        share = (
            f"{point['shares'][-1]:.0%}" if len(point["shares"]) > 1 and point["strategy"] == "static" else ""
        )
        words = [
            "x".join(str(point[side]) for side in "mnk"),
            point["strategy"],
            share,
            point["method"] or "",
        ]
        times[" ".join(filter(None, words))] = point["median_s"]
    return times


def compare(other: Path, flags: str, pairs: int, budget: float) -> bool:
    """Whether no point is slower beyond its noise: in every run of ours, against every run of the other's."""
    ours: dict[str, list[float]] = defaultdict(list)
    theirs: dict[str, list[float]] = defaultdict(list)
    for pair in range(pairs):
        for program, times in [(other, theirs), (OWN, ours)][:: 1 if pair % 2 == 0 else -1]:
            for name, seconds in measure(program, flags, budget).items():
                times[name].append(seconds * 1e3)
    slower = [name for name in ours if min(ours[name]) > TOLERATED * max(theirs[name])]
    for name in ours:
        ratio = statistics.median(ours[name]) / statistics.median(theirs[name])
        ranges = [f"{min(times):.4g} to {max(times):.4g} ms" for times in (ours[name], theirs[name])]
        print(
            f"  {name:<36} {ratio:.3f}x: {ranges[0]}, against {ranges[1]}{'  SLOWER' * (name in slower)}",
            flush=True,
        )
    return not slower


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other build's splitpoint-cli")
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}; all by default")
    parser.add_argument("--device", default="cuda:0")
    parser.add_argument("--pairs", type=int, default=2, help="runs of each build for each case")
    parser.add_argument("--budget", type=float, default=0.3, help="seconds of sampling for each size")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"there is no case {min(unknown)}")
    passed = True
    for case in arguments.cases or CASES:
        print(f"== {case}: our time over the other's", flush=True)
        flags = CASES[case].format(device=arguments.device)
        try:
            passed &= compare(arguments.other, flags, arguments.pairs, arguments.budget)
        except RuntimeError as error:
            print(f"  FAILED: {error}", flush=True)
            passed = False
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
