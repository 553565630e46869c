"""The CUDA Workbook for Python: a thin layer over the grader and its JSON."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from .errors import WorkbookError
from .reports import KernelError, KernelWarning, Profile, profile

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from .pytorch import load, load_inline, on_host

__all__ = [
    "KernelError",
    "KernelWarning",
    "Profile",
    "WorkbookError",
    "load",
    "load_inline",
    "on_host",
    "profile",
]


def __getattr__(name: str) -> Any:
    """PyTorch is imported only for the names that need it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return getattr(importlib.import_module(".pytorch", __name__), name)
    except ModuleNotFoundError as missing:
        if missing.name != "torch":
            raise
        raise ModuleNotFoundError(
            f"cuda_workbook.{name} needs PyTorch: see docs/pytorch.md", name="torch"
        ) from None


def load_ipython_extension(shell: InteractiveShell) -> None:
    """For `%load_ext cuda_workbook`. Nothing else here needs IPython."""
    from .magics import WorkbookMagics

    shell.register_magics(WorkbookMagics(shell))
