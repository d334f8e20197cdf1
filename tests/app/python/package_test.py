"""The package as a whole."""

import subprocess
import sys

import splitpoint
from splitpoint import _programs


def test_it_has_the_version_of_its_command_line() -> None:
    answer = subprocess.run([_programs.COMMAND_LINE, "--version"], capture_output=True, text=True, check=True)
    assert answer.stdout.split()[-1] == splitpoint.__version__


def test_every_public_name_exists() -> None:
    assert [name for name in splitpoint.__all__ if not hasattr(splitpoint, name)] == []


def test_measuring_imports_no_large_library() -> None:
    script = (
        "import sys, splitpoint; repr(splitpoint.run(sizes=4, devices='cpu', samples=1));"
        "print({'numpy', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
