"""Spells keywords and Python's values as the command line's flags."""

import os
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import SupportsComplex, SupportsFloat, TypeAlias

from ._errors import InputError

Path: TypeAlias = str | os.PathLike[str]
Value: TypeAlias = "Path | SupportsFloat | SupportsComplex | Iterable[Value] | Mapping[str, int] | None"

# What joins the values of a list, and those of a list inside it.
_NESTED = {"sizes": (",", "x"), "shares": (",", ":"), "devices": (";", ",")}
# Of a size: M x N x K.
_SHAPES = ("size", "only")
_LONGEST_LIST = 10_000
# These would change what the command prints, or keep it from measuring.
_NOT_OFFERED = ("help", "json", "dry_run", "estimate", "queue")


def absolute(path: Path | None) -> str | None:
    """In a form that still holds after the working folder has changed."""
    return None if path is None else os.path.abspath(os.path.expanduser(path))


def flags(options: Mapping[str, Value]) -> list[str]:
    """Each value is in one word with its flag, so that no text is taken for another flag."""
    words = []
    for key, value in options.items():
        if key in _NOT_OFFERED or not key.isidentifier():
            raise InputError(f"{key!r} is not an option in Python")
        value = _plain(value)
        if value is not None and value is not False:
            flag, text = "--" + key.replace("_", "-"), _spelled(key, value)
            words += [f"{flag}={text}"] if text else [flag, ""]
    return words


def _plain(value: Value) -> Value:
    """Python's own numbers and lists, for those of NumPy and pandas."""
    tolist = getattr(type(value), "tolist", None)
    plain: Value = tolist(value) if tolist else value
    return plain


def _items(key: str, value: Value) -> list[Value] | None:
    """None for a single value."""
    if isinstance(value, Mapping):
        return [f"{name}={each}" for name, each in value.items()]
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return None
    items = [_plain(each) for each in islice(value, _LONGEST_LIST + 1)]
    if not 0 < len(items) <= _LONGEST_LIST:
        raise InputError(f"a list of {key} must have from 1 to {_LONGEST_LIST:,} values")
    return items


def _spelled(key: str, value: Value) -> str:
    items = _items(key, value)
    if items is None:
        return _word(key, value)
    inner = [_items(key, each) for each in items]
    if not any(inner):
        words = [_word(key, each) for each in items]
        if key == "sizes" and isinstance(value, tuple) and len(items) in (2, 3):
            listed = ", ".join(words)
            raise InputError(
                f"sizes is ambiguous; write [({listed})] for one size, or [{listed}] for several"
            )
        return ("x" if key in _SHAPES else ",").join(words)
    if key not in _NESTED:
        raise InputError(f"{key} takes no list of lists")
    between, within = _NESTED[key]
    return between.join(
        within.join(_word(key, each) for each in parts or [item])
        for item, parts in zip(items, inner, strict=True)
    )


def _word(key: str, value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if isinstance(value, SupportsFloat | SupportsComplex) and not isinstance(value, type):
        return str(value)
    raise InputError(f"{key} takes text or numbers, not {value!r}")
