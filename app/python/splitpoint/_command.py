"""Runs splitpoint-cli, passes its progress on, and turns its errors into exceptions."""

import json
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._errors import Error, InputError
from ._flags import Value, flags
from ._programs import COMMAND_LINE

_ERROR = "splitpoint-cli: "
_BAD_INPUT = 2
_PROGRESS = re.compile(r" *\d+%( |$)")


@dataclass(frozen=True)
class Answer:
    output: bytes
    failed: bool
    """A run that failed or was stopped still has its document."""
    interrupted: bool

    def document(self) -> Any:
        return json.loads(self.output)


class _Messages:
    """Writes to sys.stderr, where a notebook shows them. On a screen, progress keeps to one line."""

    def __init__(self) -> None:
        self.error = ""
        self._redraws = "ipykernel" in sys.modules or sys.stderr.isatty()
        self._drawn = 0

    def take(self, line: str) -> None:
        if line.startswith(_ERROR):
            self.error = line.removeprefix(_ERROR)
        elif self._redraws and _PROGRESS.match(line):
            self.clear()
            self._drawn = len(line[:79])
            print(line[:79], end="", file=sys.stderr, flush=True)
        else:
            self.clear()
            print(line, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._drawn:
            print("\r" + " " * self._drawn + "\r", end="", file=sys.stderr, flush=True)
        self._drawn = 0

    def follow(self, process: "subprocess.Popen[bytes]") -> None:
        for line in process.stderr or ():
            self.take(line.decode(errors="replace").rstrip("\n"))
        process.wait()


def measure(command: Sequence[str], words: Sequence[str], options: Mapping[str, Value]) -> Answer:
    """For a command that Ctrl-C stops in good order. A second Ctrl-C does not wait for that."""
    arguments = [COMMAND_LINE, *command, *flags(options), *(["--", *words] if words else [])]
    messages = _Messages()
    interrupted = False
    with tempfile.TemporaryFile() as file:
        try:
            process = subprocess.Popen(
                arguments, stdin=subprocess.DEVNULL, stdout=file, stderr=subprocess.PIPE
            )
        except OSError as error:
            raise Error(f"{COMMAND_LINE} could not be started: {error.strerror}") from error
        with process:
            try:
                messages.follow(process)
            except KeyboardInterrupt:
                interrupted = True
                process.terminate()
                messages.follow(process)
            finally:
                process.kill()
                messages.clear()
        file.seek(0)
        output = file.read()

    status = process.returncode
    if messages.error or status not in (0, 1) or (status and not output):
        if interrupted:
            raise KeyboardInterrupt
        ending = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        raise (InputError if status == _BAD_INPUT else Error)(
            messages.error or f"splitpoint-cli ended: {ending}"
        )
    return Answer(output, status != 0, interrupted)


def ask(command: Sequence[str], words: Sequence[str], options: Mapping[str, Value]) -> Answer:
    """For a command that leaves nothing to keep when it is stopped."""
    answer = measure(command, words, options)
    if answer.interrupted:
        raise KeyboardInterrupt
    return answer
