"""Splitpoint divides linear algebra between CPU and GPU, and measures what that gains."""

from ._version import version as __version__

__all__ = [
    "Acceleration",
    "Counter",
    "Counters",
    "Error",
    "Grid",
    "InputError",
    "Run",
    "RunError",
    "Tuning",
    "__version__",
    "accelerate",
    "counters",
    "devices",
    "find",
    "load",
    "plot",
    "points",
    "run",
    "runs",
    "tune",
]

# Every start of splitpoint-cli imports this file, so each module waits for its first use. So does `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._accelerate import Acceleration, accelerate
    from ._counters import Counter, Counters, counters
    from ._errors import Error, InputError, RunError
    from ._experiments import devices, find, load, plot, points, run, runs
    from ._results import Grid, Run
    from ._tuning import Tuning, tune
else:
    _MODULES = {
        "._accelerate": ("Acceleration", "accelerate"),
        "._counters": ("Counter", "Counters", "counters"),
        "._errors": ("Error", "InputError", "RunError"),
        "._experiments": ("devices", "find", "load", "plot", "points", "run", "runs"),
        "._results": ("Grid", "Run"),
        "._tuning": ("Tuning", "tune"),
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(import_module(module, __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
