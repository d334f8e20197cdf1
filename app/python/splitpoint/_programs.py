"""Where the package keeps the command line, the worker and the engine's libraries."""

import os
import sys

FOLDER = os.path.realpath(os.path.join(os.path.dirname(__file__), "bin"))
COMMAND_LINE = os.path.join(FOLDER, "splitpoint-cli")


def command_line() -> None:
    """What pip installs as splitpoint-cli."""
    _become(COMMAND_LINE)


def worker() -> None:
    """What pip installs as splitpoint-worker."""
    _become(os.path.join(FOLDER, "splitpoint-worker"))


def _become(program: str) -> None:
    import signal

    # Python ignores these, which the program and all that it starts would inherit.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])
