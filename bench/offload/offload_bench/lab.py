"""Runs the programs in their several ways, with one database."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
CLI = str(HERE.parent / "splitpoint-cli")
PYTHON_PACKAGES = HERE.parents[1] / "python"
Document = dict[str, Any]
Times = dict[str, float]


class Failure(Exception):
    """It ends one part."""


def say(line: str) -> None:
    print(line, flush=True)


def ratio(theirs: float, ours: float, target: float) -> str:
    return f"{theirs / ours:.2f}x, target {target:g}x{'' if theirs >= target * ours else ', MISSED'}"


@dataclass
class Outcome:
    times: Times
    """What the program printed of itself."""
    document: Document
    """That of `profile` or `exec`."""

    def blas_s(self) -> float:
        return float(sum(routine["seconds"] for routine in self.document["routines"]))


def _run(command: Sequence[str], variables: dict[str, str] | None = None) -> tuple[str, str]:
    done = subprocess.run(
        command, check=False, capture_output=True, text=True, env=os.environ | (variables or {})
    )
    if done.returncode != 0:
        raise Failure(f"{' '.join(command)}\n{done.stdout[-600:]}{done.stderr[-1500:]}")
    return done.stdout, done.stderr


@dataclass
class Lab:
    folder: Path
    devices: str | None
    forced_device: str | None
    tuning_s: int
    samples: int
    ways: Sequence[str]

    def __post_init__(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.database = ["--db", str(self.folder / "runs.db")]
        self.device_flags = ["--devices", self.devices] if self.devices else []

    def cli(self, command: str, *words: str) -> Document:
        return dict(json.loads(_run([CLI, command, *self.database, "--json", "-q", *words])[0]))

    def exec_prefix(self, *, may_force: bool = True) -> list[str]:
        forced = self.forced_device if may_force else None
        choice = ["--force", "--devices", f"cpu,{forced}"] if forced else self.device_flags
        return [CLI, "exec", *self.database, "--json", "-q", *choice, "--", sys.executable]

    def profile_prefix(self) -> list[str]:
        return [CLI, "profile", *self.database, "--json", "-q", "--", sys.executable]

    def python_prefix(self) -> list[str]:
        choice = self.database
        if self.forced_device:
            choice = ["--split", self.forced_device]
        elif self.devices:
            choice = ["--policy", str(self.folder / "policy.json")]
            self.cli("policy", "-o", choice[1], *self.device_flags)
        return [sys.executable, "-m", "splitpoint", *choice]

    def run(
        self, program: Sequence[str], prefix: Sequence[str] = (sys.executable,), *, threads: int = 0
    ) -> Outcome:
        """A program prints its times as a line of JSON. What Splitpoint says is passed on."""
        variables = {"PYTHONPATH": os.pathsep.join([str(PYTHON_PACKAGES), *sys.path[1:]])}
        if threads:
            variables["OPENBLAS_NUM_THREADS"] = str(threads)
        output, errors = _run([*prefix, str(HERE / "programs" / program[0]), *program[1:]], variables)
        has_document = prefix[0] == CLI
        for line in errors.splitlines():
            if line.startswith("splitpoint:"):
                say(f"    {line}")
        (times,) = [
            line for line in (errors if has_document else output).splitlines() if line.startswith("{")
        ]
        return Outcome(json.loads(times), json.loads(output) if has_document else {})

    def profile(self, program: Sequence[str]) -> Outcome:
        """The slow run on the CPU alone, which is made once. Profiling costs it under 2%."""
        kept = self.folder / f"{'-'.join(program)}.json"
        if kept.exists():
            say(f"  the run without Splitpoint is the earlier one in {kept}")
            return Outcome(**json.loads(kept.read_text()))
        outcome = self.run(program, self.profile_prefix())
        kept.write_text(json.dumps(vars(outcome)))
        return outcome

    def tune(self, profile: Outcome) -> None:
        """It measures only what the database lacks."""
        run = str(profile.document["id"])
        if self.tuning_s > 0 and not self.forced_device:
            say("  tune: " + self.cli("tune", run, f"--time={self.tuning_s}", *self.device_flags)["sentence"])


def print_routines(plain: Outcome, under_exec: Outcome, passes: int = 1) -> None:
    """The seconds of one pass, for the routines that matter in either run."""
    before = {routine["name"]: routine["seconds"] for routine in plain.document["routines"]}
    for routine in under_exec.document["routines"]:
        theirs, ours = before.get(routine["name"], 0), routine["seconds"] / passes
        if max(theirs, ours) > 0.005 * plain.blas_s():
            why = "".join(f"; {stayed['count']}: {stayed['reason']}" for stayed in routine["stayed"])
            say(
                f"    {routine['name']:8} {theirs:8.3f} s to {ours:7.3f} s, "
                f"{routine['offloaded']} of {routine['count']} offloaded{why}"
            )
