"""Runs a script, a module or a command as `python` itself would, in a fresh module `__main__`."""

import builtins
import io
import os
import pkgutil
import runpy
import sys
from importlib.machinery import BuiltinImporter, SourceFileLoader, SourcelessFileLoader
from types import ModuleType, TracebackType
from typing import Any

# Python would clear the module that is still running, once nothing else refers to it.
_earlier_main = sys.modules["__main__"]


class Unreadable(Exception):
    """The script cannot be opened."""


def _become_main(arguments: list[str], first_path: str | None) -> dict[str, Any]:
    sys.argv[:] = arguments
    if first_path is not None and not sys.flags.safe_path:
        sys.path[0] = first_path  # In place of the working folder, which `python -m splitpoint` put there.
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__builtins__=builtins, __loader__=BuiltinImporter, __annotations__={})
    return vars(main)


def _run_in_main(module: str, sets_argv: bool) -> None:
    """The interpreter's own function for `-m`. The public ones undo `__main__` before atexit and threads end."""
    vars(runpy)["_run_module_as_main"](module, sets_argv)


def run_command(command: str, arguments: list[str]) -> None:
    exec(compile(command, "<string>", "exec", dont_inherit=True), _become_main(["-c", *arguments], ""))


def run_module(module: str, arguments: list[str]) -> None:
    _become_main(["-m", *arguments], None)
    _run_in_main(module, True)


def run_script(script: str, arguments: list[str]) -> None:
    path = os.path.join(os.getcwd(), script)
    if pkgutil.get_importer(path) is not None:  # A folder or a zip file.
        _become_main([script, *arguments], path)
        if sys.flags.safe_path:
            sys.path.insert(0, path)
        _run_in_main("__main__", False)
        return
    try:
        with io.open_code(path) as file:
            source = file.read()
    except OSError as error:
        raise Unreadable(f"cannot open {path!r}: {error.strerror}") from error
    namespace = _become_main([script, *arguments], os.path.dirname(os.path.realpath(path)))
    compiled = pkgutil.read_code(io.BytesIO(source))
    loader = SourcelessFileLoader if compiled else SourceFileLoader
    namespace.update(__file__=path, __cached__=None, __loader__=loader("__main__", path))
    exec(compiled or compile(source, path, "exec", dont_inherit=True), namespace)


def hide_own_frames() -> None:
    """Makes the traceback of the exception that is about to end the process begin in the program."""
    report = sys.excepthook

    def report_program(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.excepthook = report
        frames = trace
        while frames is not None:
            if frames.tb_frame.f_globals is globals():
                trace = frames.tb_next
            frames = frames.tb_next
        report(kind, error.with_traceback(trace), trace)

    sys.excepthook = report_program
