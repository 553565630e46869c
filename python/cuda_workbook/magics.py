"""%%check, %%cuda and %grader: see docs/notebooks.md."""

from __future__ import annotations

import contextlib
import dataclasses
import shlex
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path

from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class
from IPython.display import display

from .course import find_course
from .errors import WorkbookError
from .exercise import Exercise
from .grader import Grader, Outcome, print_at_once
from .options import take_flag, take_option, with_options
from .showing import inline_page, print_legibly

# So that the commands which the grader suggests can be pasted into a cell.
INVOKED_AS = {"WORKBOOK_INVOKED_AS": "%grader"}
GRADER = Grader(environment=INVOKED_AS, write=print_legibly)
NEED_A_TERMINAL = ("watch", "quiz")


@magics_class
class WorkbookMagics(Magics):
    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self._typed = ""
        # One folder for all programs, so that an unchanged one is found in the compile cache.
        self._programs = tempfile.TemporaryDirectory(prefix="cuda-")
        shell.events.register("pre_run_cell", self._remember_cell)

    @cell_magic
    def check(self, line: str, cell: str) -> None:
        """%%check CELL[/FILE] [OPTIONS]: checks the code below as that exercise.

        It takes the options of `%grader check --help`, such as --case and --profile, and:

          --no-page  Leave the page out, which is quicker
        """
        with _plain_errors():
            words, course = _take_course(_words(line))
            if not words or words[0].startswith("-"):
                raise WorkbookError("name the exercise first, as in `%%check b --profile`")
            if {"--file", "--solutions", "--replay"} & {word.partition("=")[0] for word in words}:
                raise WorkbookError("%%check grades the code below it; for others, `%grader check`")
            typed, _, name = words[0].partition("/")
            grader = _grader_in(course)
            about = _finished(grader.report(["lesson", typed], page=False, quiet=True)).report
            if about is None:
                return
            exercise = Exercise(course, about)
            command = ["check", exercise.id, "--brief", *words[1:]]
            if edited := exercise.save(name, self._in_place(cell)):
                print_at_once(
                    f"Left alone, since it was edited elsewhere: {', '.join(map(str, edited))}\n"
                    "This code is checked, but is not saved there and does not count as progress.\n"
                    f"To put that work in a backup and go on here:  %grader reset {exercise.id}\n\n"
                )
                command = with_options(command, {"--file": exercise.draft})
            outcome = _check(course, command)
            failed = outcome.report and outcome.report["cells"][0]["verdict"] == "fail"
            if failed and about["hints"]:
                print_at_once(f"  Stuck?  %grader hint {exercise.id}\n")
            _show(outcome)

    @cell_magic
    def cuda(self, line: str, cell: str) -> None:
        """%%cuda [FILE...] [OPTIONS] [-- ARGS]: runs the program below under the checks.

        It takes nvcc's flags, the options of `%grader run --help`, and:

          --input TEXT  Its standard input
          --stdin FILE  The same, from a file
          --no-page     Leave the page out, which is quicker
        """
        with _plain_errors():
            folder = Path(self._programs.name).resolve()
            source = folder / "cell.cu"
            folder.mkdir(exist_ok=True)
            source.write_text(self._in_place(cell), "utf-8")
            _show(_run(["run", str(source), "-I", ".", *_words(line)], unsaid=f"{folder}/"))

    @line_magic
    def grader(self, line: str) -> None:
        """%grader COMMAND: runs any of the grader's commands, as in `%grader hint b`."""
        with _plain_errors():
            words = _words(line) or ["--help"]
            if words[0] in NEED_A_TERMINAL:
                raise WorkbookError(f"{words[0]} needs a terminal: run `grader {words[0]}` in one")
            if words[0] == "run":
                _show(_run(words))
            elif words[0] == "check":
                words, course = _take_course(words)
                _show(_check(course, words))
            else:
                _, named = take_option(words, "--course")
                _finished(_grader_in(find_course(named)).run(words))

    def _remember_cell(self, info: ExecutionInfo) -> None:
        self._typed = info.raw_cell or ""

    def _in_place(self, code: str) -> str:
        """With a blank line for the magic and each line above it, so that line numbers agree."""
        above, magic, _ = self._typed.partition("%%")
        return "\n" * (1 + above.count("\n") if magic and not above.strip() else 1) + code


@contextlib.contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise WorkbookError("Interrupted.") from None
    except OSError as error:
        raise WorkbookError(str(error)) from None


def _words(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError as error:
        raise WorkbookError(f"the magic's line cannot be read: {error}") from None


def _take_course(words: list[str]) -> tuple[list[str], Path]:
    words, named = take_option(words, "--course")
    return words, find_course(named)


def _grader_in(course: Path) -> Grader:
    return dataclasses.replace(GRADER, environment={**INVOKED_AS, "WORKBOOK_COURSE": str(course)})


def _check(course: Path, words: list[str]) -> Outcome:
    """Runs in the course's folder, from which files have short names."""
    for option in ("--file", "--junit", "--replay", "--seed-file", "--card"):
        words, value = take_option(words, option)
        if value is not None:
            is_file = Path(value).is_file() if option == "--card" else value != "-"
            words = with_options(words, {option: Path(value).absolute() if is_file else value})
    return _report(dataclasses.replace(_grader_in(course), folder=course), words)


def _run(words: list[str], unsaid: str = "") -> Outcome:
    """Runs in the notebook's folder, where the program's own files are."""
    words, text = take_option(words, "--input")
    words, file = take_option(words, "--stdin")
    if text and file:
        raise WorkbookError("give --input or --stdin, not both")
    stdin = Path(file).read_bytes() if file else f"{text}\n".encode() if text else b""
    return _report(dataclasses.replace(GRADER, stdin=stdin, unsaid=unsaid), words)


def _report(grader: Grader, words: list[str]) -> Outcome:
    words, no_page = take_flag(words, "--no-page")
    return grader.report(words, page=not no_page)


def _show(outcome: Outcome) -> None:
    if page := inline_page(outcome):
        display(page)
    _finished(outcome)


def _finished(outcome: Outcome) -> Outcome:
    """Raising stops the cells that wait behind this one."""
    if outcome.interrupted:
        raise KeyboardInterrupt
    if outcome.status < 0:
        raise WorkbookError(f"the grader was ended: {signal.strsignal(-outcome.status)}")
    return outcome
