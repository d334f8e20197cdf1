"""The exceptions of the package, and its word on what is no reason to stop a program."""

import functools
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._results import Grid, Run


class Error(Exception):
    """Something failed, such as the worker or the database."""


class InputError(Error, ValueError):
    """The arguments were refused, and nothing was stored."""


class RunError(Error):
    """A run failed, or has a wrong or failed point. All that it measured is stored, and is in `result`."""

    result: "Run | Grid"


@functools.cache
def say_once(*lines: str) -> None:
    print("\n".join(f"splitpoint: {line}" for line in lines), file=sys.stderr)
