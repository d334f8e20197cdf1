"""The package as a whole."""

import subprocess

import splitpoint
from splitpoint import _programs


def test_it_has_the_version_of_its_command_line() -> None:
    answer = subprocess.run([_programs.COMMAND_LINE, "--version"], capture_output=True, text=True, check=True)
    assert answer.stdout.split()[-1] == splitpoint.__version__
