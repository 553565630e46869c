"""The grader's reports on an extension's calls, as exceptions, warnings and profiles."""

from __future__ import annotations

import contextlib
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .errors import WorkbookError
from .showing import InlinePage, legible, print_legibly

PACKAGE = str(Path(__file__).parent)


@dataclass(frozen=True, repr=False)
class CallReport:
    """`report` is as in docs/json.md. A build has no page."""

    name: str
    text: str
    report: dict[str, Any]
    coloured: str | None = None
    page: str | None = None

    @property
    def findings(self) -> list[dict[str, Any]]:
        return list(self.report["findings"])

    @property
    def has_error(self) -> bool:
        return any(finding["severity"] == "error" for finding in self.findings)

    def save_page(self, file: str | Path) -> None:
        if self.page is None:
            raise WorkbookError("there is no page, since nothing ran")
        Path(file).write_text(self.page, "utf-8")

    def show_page(self) -> None:
        """In a notebook."""
        from IPython.display import display

        if self.page is not None and self.report["launches"]:
            display(InlinePage(self.page))

    def __repr__(self) -> str:
        return f"{self.name}:\n{self.text.rstrip()}"

    def _ipython_display_(self) -> None:
        print_legibly(f"{self.name}:\n{self.coloured or self.text}")
        self.show_page()


class KernelError(RuntimeError):
    """An extension does not compile, or a call of it has an error. Its text is the report."""

    def __init__(self, call: CallReport) -> None:
        super().__init__(call)
        self.call = call
        self.report = call.report
        self.findings = call.findings
        self.page = call.page
        self._is_page_shown = False

    def save_page(self, file: str | Path) -> None:
        self.call.save_page(file)

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback. It may ask twice."""
        if not self._is_page_shown:
            self._is_page_shown = True
            self.call.show_page()
        frames = traceback.extract_tb(self.__traceback__)[1:]  # The first is IPython's.
        own = [frame for frame in frames if not frame.filename.startswith(PACKAGE)]
        return [
            *(f"line {frame.lineno}, in {frame.name}: {frame.line}" for frame in own),
            f"KernelError: {self.call.name}:",
            legible(self.call.coloured or self.call.text),
        ]


class KernelWarning(UserWarning):
    """A call drew notes, and no error."""


@dataclass(repr=False)
class Profile:
    """The calls that launched a kernel inside `with profile()`."""

    calls: list[CallReport] = field(default_factory=list)

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.calls)) or "No kernel was launched."

    def _ipython_display_(self) -> None:
        if not self.calls:
            print(self)
        for call in self.calls:
            call._ipython_display_()


open_profiles: list[Profile] = []


@contextlib.contextmanager
def profile() -> Iterator[Profile]:
    """Gives each call inside it counters, an estimate of its time, and a page."""
    open_profiles.append(Profile())
    try:
        yield open_profiles[-1]
    finally:
        open_profiles.pop()
