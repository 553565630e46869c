"""Shows the grader's report and page in a notebook."""

from __future__ import annotations

import html
from typing import Any

from .grader import Outcome, print_at_once

# Without allow-same-origin, the page can reach neither the notebook nor another page. Being all
# in `srcdoc`, it is saved with the notebook.
FRAME = """\
<details{opened}><summary style="cursor: pointer">The page: source, threads and arrays</summary>
<div style="height: 36rem; min-height: 8rem; padding-bottom: 0.8rem; resize: vertical; \
overflow: hidden"><iframe title="The grader's page" sandbox="allow-scripts" loading="lazy" \
style="box-sizing: border-box; width: 100%; height: 100%; border: 1px solid #8886; \
border-radius: 6px" srcdoc="{page}"></iframe></div></details>"""


def legible(text: str) -> str:
    """Jupyter's yellow and cyan are too pale to read on white; its magenta and blue suit both."""
    return text.replace("\x1b[33m", "\x1b[35m").replace("\x1b[36m", "\x1b[34m")


def print_legibly(text: str) -> None:
    print_at_once(legible(text))


class InlinePage:
    """A page that IPython displays in a frame of its own, folded away unless `opened`."""

    def __init__(self, page: str, *, opened: bool = True) -> None:
        self.page = page
        self.opened = opened

    def _repr_html_(self) -> str:
        return FRAME.format(opened=" open" if self.opened else "", page=html.escape(self.page))

    def __repr__(self) -> str:
        return "(A notebook shows the page here. --html FILE saves it.)"


def inline_page(outcome: Outcome) -> InlinePage | None:
    """None if nothing ran. It starts open where there is a fault or an estimate to look at."""
    if outcome.page is None or outcome.report is None:
        return None
    runs = _runs(outcome.report)
    launches = [launch for run in runs for launch in run["launches"]]
    if not launches:
        return None
    estimated = any("estimate" in launch for launch in launches)
    return InlinePage(outcome.page, opened=estimated or outcome.status != 0)


def _runs(report: dict[str, Any]) -> list[dict[str, Any]]:
    """The cases of a check, or the one run of a program."""
    if "cells" in report:
        return [case for cell in report["cells"] for case in cell["cases"]]
    return [report]
