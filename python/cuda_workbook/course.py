"""Finds the course that a notebook works in, or makes a workbook for it."""

from __future__ import annotations

import fcntl
import functools
import os
from pathlib import Path

from .errors import WorkbookError
from .grader import Grader


def find_course(named: str | None = None) -> Path:
    """As the grader finds one, except that the course it came with is not to be written in."""
    named = named or os.environ.get("WORKBOOK_COURSE")
    if named:
        course = Path(named).expanduser()
        if not (course / "cells").is_dir():
            raise WorkbookError(f"{named} is not a course: it has no cells/ folder")
        return course.resolve()
    for folder in (Path.cwd(), *Path.cwd().parents):
        if any((folder / "cells" / name).is_file() for name in ("course.yaml", "course.yml")):
            return folder
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    return _own_workbook(Path(data, "cuda-workbook/notebooks").resolve())


@functools.cache
def _own_workbook(folder: Path) -> Path:
    """Made, or brought up to date with the installed grader, once for each kernel."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        outcome = Grader().run(["init", str(folder)], quiet=True)
    if outcome.interrupted:
        raise KeyboardInterrupt
    if outcome.status != 0:
        raise WorkbookError(f"the workbook in {folder} could not be set up")
    return folder
