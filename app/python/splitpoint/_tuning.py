"""Measures what a policy needs."""

import sys
from dataclasses import dataclass
from typing import Any

from ._command import measure
from ._errors import Error
from ._flags import Path, Value, absolute


@dataclass(frozen=True)
class Tuning:
    """What `tune` measured. It prints as a sentence."""

    document: dict[str, Any]
    """The command line's JSON document, with the runs and the policy."""

    def __repr__(self) -> str:
        return str(self.document["sentence"])


def tune(*, db: Path | None = None, **options: Value) -> Tuning:
    """Measures this machine for a policy, which says where each of NumPy's calls is fastest.

    The keywords are the flags of `splitpoint-cli tune`, such as time=60. An active `accelerate` follows the new
    policy at once. Ctrl-C stops it, and what was measured counts.
    """
    try:
        answer = measure(["tune", "--json"], [], {**options, "db": absolute(db)})
    finally:
        if acceleration := sys.modules.get(f"{__package__}._accelerate"):
            acceleration.reload_policy()
    tuning = Tuning(answer.document())
    if answer.interrupted:
        raise KeyboardInterrupt(repr(tuning))
    if answer.failed:
        raise Error(repr(tuning))
    return tuning
