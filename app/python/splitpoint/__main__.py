"""Runs a Python program with NumPy's large matrix products and factorizations sent to the engine."""

import argparse
import atexit
import os
import sys

from . import __version__, _script
from ._accelerate import accelerate
from ._counters import counters
from ._errors import InputError

PROGRAM_FLAGS = ("-m", "-c")
SOURCES = {
    "--policy": ("FILE", "from `splitpoint-cli policy -o FILE`; else it is made from the stored runs"),
    "--db": ("FILE", "the database of runs; else SPLITPOINT_DB, else the XDG data folder"),
    "--split": ("SHARES", "force every call through the engine, to test: cuda:0, or cpu=0.25,cuda:0=0.75"),
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m splitpoint",
        usage="%(prog)s [OPTIONS] (SCRIPT | -m MODULE | -c COMMAND) [ARGUMENTS...]",
        description=__doc__,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("-q", "--quiet", action="store_true", help="print no summary")
    group = parser.add_mutually_exclusive_group()
    for flag, (value, meaning) in SOURCES.items():
        group.add_argument(flag, metavar=value, help=meaning)
    return parser


def _divide(words: list[str]) -> tuple[list[str], str, list[str]]:
    """Gives our own options; -m, -c or nothing; and the program with its arguments, whatever they look like."""
    index = 0
    while index < len(words) and (word := words[index]).startswith("-"):
        if word == "--":
            return words[:index], "", words[index + 1 :]
        if word.startswith(PROGRAM_FLAGS):
            return words[:index], word[:2], ([word[2:]] if word[2:] else []) + words[index + 1 :]
        index += 2 if word in SOURCES else 1
    return words[:index], "", words[index:]


def _print_summary(process: int) -> None:
    if os.getpid() == process and sys.stderr is not None and not sys.stderr.closed:
        print("\n".join(f"splitpoint: {line}" for line in str(counters()).splitlines()), file=sys.stderr)


def main() -> None:
    parser = _parser()
    ours, flag, program = _divide(sys.argv[1:])
    options = parser.parse_args(ours)
    if not program:
        parser.error("name a script, -m MODULE or -c COMMAND")
    try:
        accelerate(policy=options.policy, db=options.db, split=options.split)
    except InputError as error:
        parser.exit(2, f"splitpoint: {error}\n")
    if not options.quiet:
        atexit.register(_print_summary, os.getpid())
    run = {"": _script.run_script, "-m": _script.run_module, "-c": _script.run_command}[flag]
    try:
        run(program[0], program[1:])
    except _script.Unreadable as error:
        atexit.unregister(_print_summary)
        parser.exit(2, f"splitpoint: {error}\n")
    except SystemExit:
        raise
    except BaseException:
        _script.hide_own_frames()
        raise


if __name__ == "__main__":
    main()
