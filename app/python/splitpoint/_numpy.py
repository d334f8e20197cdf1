"""Finds the objects that implement NumPy's functions, and checks that they are what the extension imitates."""

import functools
import inspect
from types import ModuleType
from typing import Any

_LAST_MAJOR_VERSION = 2
_REQUIRED = inspect.Parameter.empty
# With their defaults, as native/functions.cpp reads them. A version of NumPy may have fewer, or more after them.
_PARAMETERS: dict[str, dict[str, object]] = {
    "solve": {"a": _REQUIRED, "b": _REQUIRED},
    "inv": {"a": _REQUIRED},
    "cholesky": {"a": _REQUIRED, "upper": False},
    "qr": {"a": _REQUIRED, "mode": "reduced"},
    "eigh": {"a": _REQUIRED, "UPLO": "L"},
    "eigvalsh": {"a": _REQUIRED, "UPLO": "L"},
    "svd": {"a": _REQUIRED, "full_matrices": True, "compute_uv": True, "hermitian": False},
}


def _is_known(name: str, function: object, numpy: ModuleType) -> bool:
    if getattr(function, "__name__", None) != name:
        return False
    if name not in _PARAMETERS:
        return isinstance(function, numpy.ufunc) or inspect.isbuiltin(function)
    if not inspect.isfunction(function) or not function.__globals__["__name__"].startswith("numpy.linalg"):
        return False
    found = ((each.name, each.default) for each in inspect.signature(function).parameters.values())
    return all(ours == theirs for ours, theirs in zip(_PARAMETERS[name].items(), found, strict=False))


@functools.cache
def implementations(numpy: ModuleType) -> dict[str, Any]:
    """By name. Raises NotImplementedError where the engine's results might not be those that are meant."""
    if int(numpy.__version__.partition(".")[0]) > _LAST_MAJOR_VERSION:
        raise NotImplementedError(f"NumPy {numpy.__version__} is newer than this Splitpoint")
    found = {}
    for name in ("matmul", "dot", *_PARAMETERS):
        module = numpy.linalg if name in _PARAMETERS else numpy
        # Beneath the dispatchers, which check the arguments and give other libraries' arrays their turn.
        found[name] = inspect.unwrap(getattr(module, name))
        if not _is_known(name, found[name], numpy):
            raise NotImplementedError(
                f"{module.__name__}.{name} has been replaced, or has changed in NumPy {numpy.__version__}"
            )
    return found


def result_types(functions: dict[str, Any]) -> tuple[type | None, ...]:
    """The named tuples of qr, eigh and svd. An older NumPy has none."""
    return tuple(functions["qr"].__globals__.get(name) for name in ("QRResult", "EighResult", "SVDResult"))
