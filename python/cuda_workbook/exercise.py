"""Saves a notebook's code as an exercise, but never over work that was done elsewhere."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import WorkbookError


@dataclass(frozen=True)
class AnswerFile:
    exercise: Path
    stub: Path
    draft: Path  # The notebook's last version, by which we know our own writing.

    def holds_other_work(self, *ours: str) -> bool:
        known = {"", _code_in(self.stub), _code_in(self.draft), *(code.strip() for code in ours)}
        return _code_in(self.exercise) not in known


class Exercise:
    """`cell` is the report of `lesson --json`."""

    def __init__(self, course: Path, cell: dict[str, Any]) -> None:
        self.id: str = cell["id"]
        drafts = course / ".workbook/notebook"
        self.files = {
            each["name"]: AnswerFile(
                Path(each["file"]),
                Path(each["stub"]),
                drafts / self.id / each["name"] if each["name"] else drafts / f"{self.id}.cu",
            )
            for each in cell["files"]
        }

    @property
    def draft(self) -> Path:
        """The notebook's answer, for `check --file`."""
        return self.files[""].draft

    def save(self, name: str, code: str) -> list[Path]:
        """Takes `code` as the file `name`, which is "" for the first.

        Returns the files that hold other work. If there are any, only the draft has changed.
        """
        if name not in self.files:
            names = ", ".join(f"{self.id}/{each}".rstrip("/") for each in self.files)
            raise WorkbookError(f'{self.id} has no file "{name}"; name one of: {names}')
        chosen = self.files[name]
        others = [file for file in self.files.values() if file is not chosen]
        edited = [file.exercise for file in others if file.holds_other_work()]
        if chosen.holds_other_work(code):
            edited.append(chosen.exercise)
        _write(chosen.draft, code)
        for file in self.files.values():
            if not file.draft.exists():
                _write(file.draft, file.stub.read_text("utf-8", "replace"))
            if not edited:
                _write(file.exercise, file.draft.read_text("utf-8"))
        return edited


def _code_in(file: Path) -> str:
    return file.read_text("utf-8", "replace").strip() if file.exists() else ""


def _write(file: Path, text: str) -> None:
    """In one step, and through a link."""
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=file.parent) as scratch:
        whole = Path(scratch, file.name)
        whole.write_text(text, "utf-8")
        whole.replace(file)
