"""Runs the grader, passes on what it prints, and collects its report and page."""

from __future__ import annotations

import codecs
import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from . import installation
from .options import take_option, with_options

# How long an interrupted grader has to report what it found.
GRACE_SECONDS = 5


@dataclass(frozen=True)
class Outcome:
    """`report` is as in docs/json.md. It and `page` are None where the grader wrote none."""

    status: int
    interrupted: bool = False
    report: dict[str, Any] | None = None
    page: str | None = None


def print_at_once(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


@dataclass(frozen=True)
class Grader:
    """Where the grader runs, what it reads, and who gets its output."""

    folder: Path | None = None
    environment: Mapping[str, str] | None = None  # Added to this process's own.
    stdin: bytes = b""
    write: Callable[[str], object] = print_at_once
    unsaid: str = ""  # A scratch folder, to leave out of the names of the files in it.

    def run(self, words: Sequence[str], *, quiet: bool = False) -> Outcome:
        """Runs one command, and leaves no process behind. `quiet` drops its standard output."""
        return self._run(words, subprocess.DEVNULL if quiet else subprocess.PIPE)

    def report(self, words: Sequence[str], *, page: bool = True, quiet: bool = False) -> Outcome:
        """`run`, for a command that has --json and, if `page`, --html.

        The files that `words` names for those options are still written.
        """
        rest, copies = list(words), {}
        for option in ("--json", "--html"):
            rest, copy = take_option(rest, option)
            if copy is not None or option == "--json" or page:
                copies[option] = copy
        with tempfile.TemporaryDirectory() as scratch:
            files = {option: Path(scratch, option.lstrip("-")) for option in copies}
            ended = self.run(with_options(rest, files), quiet=quiet)
            texts = {
                option: file.read_text("utf-8", "replace").replace(self.unsaid, "")
                for option, file in files.items()
                if file.exists()
            }
        for option, text in texts.items():
            if copies[option] == "-":
                self.write(text)
            elif (copy := copies[option]) is not None:
                Path(copy).parent.mkdir(parents=True, exist_ok=True)
                Path(copy).write_text(text, "utf-8")
        return Outcome(
            ended.status,
            ended.interrupted,
            json.loads(texts["--json"]) if "--json" in texts else None,
            texts.get("--html") if page else None,
        )

    def answer(self, words: Sequence[str]) -> Any:
        """The JSON that a command prints, or None if it prints none."""
        with tempfile.TemporaryFile() as printed:
            if self._run(words, printed).interrupted:
                raise KeyboardInterrupt
            printed.seek(0)
            return json.loads(printed.read() or "null")

    def _run(self, words: Sequence[str], stdout: int | IO[bytes]) -> Outcome:
        with tempfile.TemporaryFile() as stdin:
            stdin.write(self.stdin)
            stdin.seek(0)
            process = subprocess.Popen(
                [installation.grader_path(), *words],
                cwd=self.folder,
                env={**os.environ, **(self.environment or {})},
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.STDOUT if stdout == subprocess.PIPE else subprocess.PIPE,
                start_new_session=True,
            )
        with process:
            interrupted = self._follow(process)
        return Outcome(process.returncode, interrupted)

    def _follow(self, process: subprocess.Popen[bytes]) -> bool:
        """Relays the output until it ends. Returns whether the user interrupted."""
        output = process.stdout or process.stderr
        assert output is not None
        deadline = threading.Timer(GRACE_SECONDS, _signal_all, [process, signal.SIGKILL])
        try:
            self._relay(output)
            process.wait()
            return False
        except KeyboardInterrupt:
            _signal_all(process, signal.SIGINT)
            deadline.start()
            with contextlib.suppress(KeyboardInterrupt):
                self._relay(output)
            return True
        finally:
            deadline.cancel()
            _signal_all(process, signal.SIGKILL)

    def _relay(self, output: IO[bytes]) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        while chunk := os.read(output.fileno(), 1 << 16):
            self.write(decoder.decode(chunk).replace(self.unsaid, ""))


def _signal_all(process: subprocess.Popen[bytes], number: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, number)
