"""Puts the extension's hooks into NumPy, without being the one to import it.

A script may set variables such as OMP_NUM_THREADS before it imports NumPy, which reads them only then.
"""

import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

from . import _native, _numpy
from ._errors import say_once


def _hook(numpy: ModuleType) -> str | None:
    """Says and gives why it cannot. An exception would end the program's `import numpy`."""
    try:
        targets = _numpy.implementations(numpy)
        results = _numpy.result_types(targets)
        _native.hook(targets, numpy.empty(0).dot, numpy.ndarray, numpy.empty, numpy.geterr, results)
    except NotImplementedError as error:
        say_once(f"NumPy makes every call: {error}")
        return str(error)
    return None


class _ImportWatch:
    """While it is among the finders of modules, NumPy is hooked as soon as it has been imported."""

    def __init__(self) -> None:
        self._searching = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "numpy" or self._searching:
            return None
        self._searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._searching = False
        if spec is not None and (loader := spec.loader) is not None:
            execute = loader.exec_module

            def execute_and_hook(module: ModuleType) -> None:
                vars(loader).pop("exec_module", None)
                execute(module)
                if self.leave():
                    _hook(module)

            vars(loader)["exec_module"] = execute_and_hook
        return spec

    def leave(self) -> bool:
        """Says whether it was watching."""
        watching = self in sys.meta_path
        # A new list, as another thread's import may be going through the old one.
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
        return watching


_watch = _ImportWatch()


def install() -> str | None:
    """Gives why NumPy cannot be hooked, if it has been imported."""
    if "numpy" in sys.modules:
        return _hook(importlib.import_module("numpy"))  # It waits for a thread that is still importing it.
    if _watch not in sys.meta_path:
        sys.meta_path = [_watch, *sys.meta_path]
    return None


def remove() -> None:
    _watch.leave()
    _native.unhook()
