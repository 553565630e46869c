"""The CUDA Workbook for Python: a thin layer over the grader and its JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


def load_ipython_extension(shell: InteractiveShell) -> None:
    """For `%load_ext cuda_workbook`. Nothing else here needs IPython."""
    from .magics import WorkbookMagics

    shell.register_magics(WorkbookMagics(shell))
