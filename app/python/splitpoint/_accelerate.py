"""Switches the acceleration of NumPy on and off, and chooses what decides where its calls go."""

import contextlib
import os
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from . import _hooks, _native
from ._errors import InputError, say_once
from ._flags import Path, absolute

Split = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class _Source:
    """What decides. With none of these, it is the policy of the window's database."""

    policy: str | None = None
    db: str | None = None
    split: Split | None = None

    def __str__(self) -> str:
        if self.split is not None:
            return "the split " + ", ".join(f"{device} {share:.0%}" for device, share in self.split)
        if self.policy is not None:
            return f"the policy in {self.policy}"
        return "the stored policy" + ("" if self.db is None else f" of {self.db}")


@dataclass(frozen=True)
class _State:
    on: bool = False
    source: _Source | None = None
    lack: str | None = None
    """Why the stored runs offload nothing."""
    obstacle: str | None = None
    """Why this NumPy cannot be hooked."""


_state = _State()
_lock = threading.RLock()


def _start_child() -> None:
    """The lock's holder is not in a forked child, and the calls so far were the parent's."""
    global _lock
    _lock = threading.RLock()
    _native.counters(True)


os.register_at_fork(after_in_child=_start_child)


def _follow(source: _Source) -> None:
    """Has the engine read the source. A source that is refused changes nothing."""
    global _state
    lack = refusal = None
    if source.split is not None:
        refusal = _native.use_split(source.split)
    elif source.policy is not None:
        refusal = _native.use_policy(os.fsencode(source.policy))
    else:
        lack = _native.use_stored_policy(None if source.db is None else os.fsencode(source.db))
    if refusal is not None:
        # Without the C function's name, and the places of its arguments.
        raise InputError(re.sub(r"^splitpoint_\w+: | \(argument \d\)", "", refusal))
    _state = replace(_state, source=source, lack=lack)


def _switch(on: bool) -> None:
    global _state
    obstacle = None
    if on:
        obstacle = _hooks.install()
    else:
        _hooks.remove()
    _state = replace(_state, on=on, obstacle=obstacle)


def _tell_of_lack() -> None:
    if _state.lack is None:
        return
    db = None if _state.source is None else _state.source.db
    arguments = "" if db is None else f"db={db!r}"
    say_once(
        f"NumPy makes every call: {_state.lack}",
        f"to make a policy, call splitpoint.tune({arguments}) in Python, once on each machine with a GPU",
    )


def _shares_in(split: str | Mapping[str, float]) -> Split:
    with contextlib.suppress(TypeError, ValueError):
        if isinstance(split, Mapping):
            return tuple((str(device), float(share)) for device, share in split.items())
        if isinstance(split, str):
            parts = [part.partition("=") for part in split.split(",")]
            return tuple((device.strip(), float(share) if sign else 1.0) for device, sign, share in parts)
    raise InputError(f"a split is such as 'cuda:0' or 'cpu=0.25,cuda:0=0.75', not {split!r}")


class Acceleration:
    """What `accelerate` returns. At the end of a `with` block, things are again as they were before it."""

    def __init__(self, before: _State, after: _State) -> None:
        self._before = before
        self._after = after

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with _lock:
            source = self._before.source
            if self._before.on and source is not None and source != _state.source:
                _follow(source)
            _switch(self._before.on)

    def __repr__(self) -> str:
        if not self._after.on:
            return "NumPy is not accelerated."
        if self._after.obstacle is not None:
            return f"NumPy makes every call: {self._after.obstacle}."
        if self._after.lack is not None:
            return "NumPy makes every call, until a policy offloads some."
        return f"NumPy is accelerated by {self._after.source}."


def accelerate(
    on: bool = True,
    /,
    *,
    policy: Path | None = None,
    db: Path | None = None,
    split: str | Mapping[str, float] | None = None,
) -> Acceleration:
    """Sends NumPy's large matrix products and factorizations to the engine, in every thread of the process.

    `accelerate(False)` switches that off. Either may head a `with` block.

    The policy of the stored runs decides which calls go, unless one of these is given:

    policy: a file from `splitpoint-cli policy -o FILE`.
    db: the database whose runs make the policy.
    split: a device, such as "cuda:0", or shares, such as {"cpu": 0.25, "cuda:0": 0.75}. Every call is then
        forced through the engine, however small, which is for testing.

    Raises InputError, and changes nothing, if the file or the split cannot be used.
    """
    if not isinstance(on, bool):
        raise TypeError("the first argument is True or False; give a policy, database or split by name")
    given = [name for name in (policy, db, split) if name is not None]
    if len(given) > 1:
        raise InputError("give only one of a policy, a database and a split")
    if given and not on:
        raise InputError("accelerate(False) takes no policy, database or split")
    with _lock:
        before = _state
        if on:
            _follow(_Source(absolute(policy), absolute(db), None if split is None else _shares_in(split)))
            _tell_of_lack()
        _switch(on)
        return Acceleration(before, _state)


def reload_policy() -> None:
    """Reads the stored policy again, if that is what decides. Whatever stores runs for a policy calls it."""
    with _lock:
        source = _state.source
        if source is not None and source.policy is None and source.split is None:
            _follow(source)
