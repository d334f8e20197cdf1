#!/usr/bin/env python3
"""Runs the reference testers of BLAS and LAPACK under `splitpoint-cli exec`, with their calls forced through the engine.

A tester passes if it finds no fault, and each routine that it is there for was offloaded. Options that are not listed here,
such as --device-memory, go to exec."""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

LIBRARIES = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "")
# The routines that each of LAPACK's paths is there for, by their real names.
PATHS = {
    "svd": "gesdd gesvd",
    "sep": "syev syevd syevr",
    "ge": "getrf getrs getri gesv",
    "po": "potrf potrs potri posv",
    "qr": "geqrf orgqr",
}
# The line of an input file that counts some values, and the lines that list them.
QUICK_SIZES = {
    "blas": ("NUMBER OF VALUES OF N", ["2 9"]),
    "cblas": ("NUMBER OF VALUES OF N", ["2 9"]),
    "sep": ("Number of values of N", ["0 1 5"]),
    "svd": ("Number of values of M", ["0 1 3 10", "1 1 10 7"]),
}
VERDICTS = {
    "blas": r"PASSED THE COMPUTATIONAL",
    "cblas": r"PASSED THE ROW-MAJOR",
    "lapack": r"All tests for .* passed the threshold",
}
FAULTS = re.compile(r"\*\*\*|failed|fatal|suspect|abandoned|returned INFO", re.IGNORECASE)


@dataclass(frozen=True)
class Tester:
    letter: str
    path: str
    program: Path
    settings: str
    routines: list[str]

    @property
    def is_lapack(self) -> bool:
        return self.path in PATHS


def with_values(settings: str, heading: str, lines: list[str]) -> str:
    count = len(lines[0].split())
    changed, found = re.subn(
        rf"^\d+ +{heading}(?: \(.*)?\n(?:.*\n){{{len(lines)}}}",
        "\n".join([str(count), *lines, ""]),
        settings,
        count=1,
        flags=re.MULTILINE,
    )
    if not found:
        sys.exit(f"a tester's input has no line '{heading}'")
    return changed


def shortened(path: str, settings: str, extent: str) -> str:
    if extent == "quick" and path in PATHS:  # The engine does not go by LAPACK's block sizes.
        heading, lines = {
            "sep": ("Number of values of NB", ["10", "2", "1"]),
            "svd": ("Number of parameter values", ["20", "2", "1", "2"]),
        }.get(path, ("Number of values of NB", ["20", "1"]))
        settings = with_values(settings, heading, lines)
    if extent == "quick" and path in QUICK_SIZES:
        settings = with_values(settings, *QUICK_SIZES[path])
    elif extent == "quick":
        for heading, values in (("M", "0 1 3 10"), ("N", "0 1 5 10"), ("NRHS", "2")):
            settings = with_values(settings, f"Number of values of {heading}", [values])
    return settings


def testers(options: argparse.Namespace) -> Iterator[Tester]:
    for path in options.paths.split(","):
        for letter in options.types:
            is_complex = letter in "cz"
            routines = PATHS.get(path, "gemm symm syrk trmm trsm" + " hemm herk" * is_complex)
            if is_complex:
                routines = routines.replace("syev", "heev").replace("orgqr", "ungqr")
            if path == "blas":
                program, settings = (
                    options.blas / f"xblat3{letter}",
                    (options.blas / f"{letter}blat3.in").read_text(),
                )
            elif path == "cblas":
                program, settings = (
                    options.blas / f"x{letter}cblat3",
                    (options.blas / f"{letter}in3").read_text(),
                )
            elif path in ("sep", "svd"):
                program, settings = (
                    options.lapack / f"xeigtst{letter}",
                    (options.lapack / f"{path}.in").read_text(),
                )
            else:
                program, settings = (
                    options.lapack / f"xlintst{letter}",
                    (options.lapack / f"{letter}test.in").read_text(),
                )
                settings = re.sub(
                    rf"^{letter}(?!{path})\w\w(?: .*)?\n", "", settings, flags=re.MULTILINE | re.IGNORECASE
                )
            yield Tester(
                letter,
                path,
                program,
                shortened(path, settings, options.extent),
                [letter + name for name in routines.split()],
            )


def lapack_policy(device: str) -> str:
    """Every call goes to the device but the products, with which a tester mostly checks results."""
    sizes = {"trsm": "1x1", "lu": 1, "cholesky": 1, "qr": "1x1", "eigh": 1, "svd": "1x1"}
    rules = [
        {
            "workload": workload,
            "precision": precision,
            "size": size,
            "shares": [0, 1],
            "values_only": values_only,
        }
        for workload, size in sizes.items()
        for precision in ("f32", "f64", "c64", "c128")
        for values_only in ((False, True) if workload in ("eigh", "svd") else (False,))
    ]
    return json.dumps(
        {
            "format": "splitpoint-policy",
            "format_version": 1,
            "devices": ["cpu", device],
            "rules": [],
            "other_rules": rules,
        }
    )


def judge(tester: Tester, report: str, summary: dict) -> tuple[list[str], str]:
    """The faults, and what was offloaded."""
    routines = summary["routines"]
    offloaded = Counter({routine["name"]: routine["offloaded"] for routine in routines})
    counts = Counter({routine["name"]: routine["count"] for routine in routines})
    faults = [line.strip() for line in report.splitlines() if FAULTS.search(line)]
    faults += [warning["message"] for warning in summary["warnings"]]
    faults += [f"no {name} was offloaded" for name in tester.routines if not offloaded[name]]
    if (
        not re.search(VERDICTS.get(tester.path, VERDICTS["lapack"]), report)
        or "end of tests" not in report.lower()
    ):
        faults.append(f"the tester did not finish, and its status is {summary['exit_status']}")
    parts = ", ".join(f"{name[1:]} {offloaded[name]}/{counts[name]}" for name in tester.routines)
    inside = sum(routine["offloaded_inside"] for routine in routines)
    return faults, f"{offloaded.total() + inside} offloaded: {parts}"


def run(tester: Tester, options: argparse.Namespace, exec_options: list[str]) -> tuple[bool, str]:
    name = f"{tester.letter} {tester.path}"
    # The testers of error exits need the reference libraries, which lie beside them.
    folders = [str(options.blas), str(options.lapack), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
    with tempfile.TemporaryDirectory() as folder:
        forcing = ["--force", "--devices", f"cpu,{options.device}"]
        if tester.is_lapack and not options.products:
            Path(folder, "policy.json").write_text(lapack_policy(options.device))
            forcing = ["--policy", "policy.json"]
        command = [
            options.cli,
            "exec",
            "--json",
            "--quiet",
            "--db",
            "runs.db",
            *forcing,
            *exec_options,
            "--",
            "env",
            "LD_LIBRARY_PATH=" + ":".join(folders),
            "GFORTRAN_UNBUFFERED_PRECONNECTED=y",
            tester.program,
        ]
        start = time.monotonic()
        with subprocess.Popen(
            command,
            cwd=folder,
            text=True,
            errors="replace",
            start_new_session=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as process:
            try:
                document, report = process.communicate(tester.settings, options.limit)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                return False, f"{name:8} TIMED OUT after {options.limit:g} s"
        report += "".join(file.read_text() for file in Path(folder).glob("*.out"))
    if options.logs:
        (options.logs / f"{tester.letter}-{tester.path}.txt").write_text(report + document)
    faults, offloaded = judge(tester, report, json.loads(document)) if document else ([report.strip()], "")
    line = f"{name:8} {'FAILED' if faults else 'passed'} {time.monotonic() - start:6.1f} s  {offloaded}"
    return not faults, "\n    ".join([line, *faults[:6]])


def first_accelerator(cli: Path) -> str:
    devices = json.loads(subprocess.run([cli, "devices", "--json"], check=True, capture_output=True).stdout)[
        "devices"
    ]
    return next((device["id"] for device in devices if device["id"] != "cpu"), "") or sys.exit(
        "there is no accelerator"
    )


def main() -> int:
    def absolute(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(
        description=__doc__, allow_abbrev=False, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument(
        "--cli",
        type=absolute,
        default=Path(__file__).absolute().with_name("splitpoint-cli"),
        help="the command line",
    )
    parser.add_argument("--device", help="the accelerator; without it, the first")
    parser.add_argument(
        "--blas", type=absolute, default=LIBRARIES / "blas", help="the folder of xblat3d and its inputs"
    )
    parser.add_argument(
        "--lapack", type=absolute, default=LIBRARIES / "lapack", help="the folder of xlintstd and its inputs"
    )
    parser.add_argument("--paths", default=",".join([*PATHS, "blas", "cblas"]), help="which testers to run")
    parser.add_argument("--types", default="dszc", help="in which types")
    parser.add_argument(
        "--extent",
        choices=["whole", "quick"],
        default="whole",
        help="quick has one block size and fewer sizes",
    )
    parser.add_argument(
        "--products", action="store_true", help="also force those with which LAPACK's testers check results"
    )
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="testers at a time")
    parser.add_argument("--limit", type=float, default=3600, help="seconds for each")
    parser.add_argument("--logs", type=absolute, help="a folder for their reports")
    options, exec_options = parser.parse_known_args()
    if not set(options.paths.split(",")) <= {*PATHS, "blas", "cblas"} or not set(options.types) <= set(
        "sdcz"
    ):
        parser.error(f"the paths are {parser.get_default('paths')}, and the types s, d, c and z")
    try:
        wanted = list(testers(options))
    except FileNotFoundError as error:
        sys.exit(f"there is no {error.filename}; Debian has the testers in libblas-test and liblapack-test")
    options.device = options.device or first_accelerator(options.cli)
    if options.logs:
        options.logs.mkdir(parents=True, exist_ok=True)
    passed = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for done in as_completed(pool.submit(run, tester, options, exec_options) for tester in wanted):
            has_passed, text = done.result()
            passed += has_passed
            print(text, flush=True)
    print(f"{passed} of {len(wanted)} testers passed on {options.device}")
    return 0 if passed == len(wanted) else 1


if __name__ == "__main__":
    sys.exit(main())
