"""What Splitpoint adds to the calls that it leaves on the CPU."""

import json
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor

from .lab import Document, Lab, Times, say

BASES = ("gemm", "syrk", "trsm", "lu", "cholesky", "qr", "eigh", "svd")


def side_by_side(lab: Lab, program: list[str], prefix: list[str]) -> tuple[Times, Times, Document]:
    """The median times without and with the prefix, and its last document."""
    # Both processes run at once on one core, so that whatever slows the machine slows them alike.
    with ThreadPoolExecutor(2) as pool:
        rounds = [
            list(pool.map(lambda each: lab.run(program, each, threads=1), ([sys.executable], prefix)))
            for _ in range(lab.samples)
        ]
    plain, hooked = (
        {name: statistics.median(each[side].times[name] for each in rounds) for name in rounds[0][0].times}
        for side in (0, 1)
    )
    return plain, hooked, rounds[-1][1].document


def of_preload(lab: Lab, size: int) -> None:
    plain, hooked, summary = side_by_side(lab, ["small.py", "stacks", "2"], lab.exec_prefix(may_force=False))
    for routine in summary["routines"]:
        name = routine["name"]
        say(f"A 2 x 2 {name} call that stays on the CPU; {routine['count']} calls were seen in each process")
        say(
            f"  {hooked[name] * 1e9:.0f} ns with exec, {plain[name] * 1e9:.0f} ns without: "
            f"{(hooked[name] - plain[name]) * 1e9:.0f} ns extra, target under 100 ns"
        )
    plain, hooked, summary = side_by_side(lab, ["small.py", "mix", str(size)], lab.profile_prefix())
    ours, theirs = sum(hooked.values()), sum(plain.values())
    say(f"Everyday calls at N = {size}; {len(summary['routines'])} routines were seen")
    say(
        f"  {ours * 1e3:.2f} ms with profile, {theirs * 1e3:.2f} ms without: {ours / theirs - 1:+.1%}, target under 2%"
    )


def of_python(lab: Lab, size: int) -> None:
    devices = lab.devices.split(",") if lab.devices else lab.cli("devices")["default_devices"]
    rules = [
        {"workload": basis, "precision": "f64", "size": "512", "shares": [0] * (len(devices) - 1) + [1]}
        for basis in BASES
    ]
    policy = lab.folder / "from-512.json"
    policy.write_text(
        json.dumps(
            {
                "format": "splitpoint-policy",
                "format_version": 1,
                "devices": devices,
                "rules": rules[:1],
                "other_rules": rules[1:],
            }
        )
    )
    times = lab.run(["small.py", "switched", str(size), str(policy)], threads=1).times
    say(f"A call at N = {size} that a policy leaves to NumPy, in microseconds; target under 2 extra")
    for name in [name for name in times if f"{name} accelerated" in times]:
        plain, hooked = times[name] * 1e6, times[f"{name} accelerated"] * 1e6
        say(f"  {name:12} {hooked:6.2f} accelerated, {plain:6.2f} without: {hooked - plain:5.2f} extra")
