"""The library that lends tensors to the simulator. Its source is in grader/runtime/pytorch."""

from __future__ import annotations

import ctypes
import functools
from ctypes import c_bool, c_char_p, c_int, c_void_p, py_object
from pathlib import Path

import torch

from ..errors import WorkbookError
from ..reports import KernelError
from .building import Recipe, build, folders


def bridge_path() -> Path:
    return folders().cache / "bridge.so"


@functools.cache
def bridge() -> ctypes.PyDLL:
    """Compiles it for this PyTorch, unless the cache has it."""
    try:
        build(Recipe("bridge", ["bridge.cpp"], folders().library / "pytorch"), bridge_path())
    except KernelError as error:
        raise WorkbookError(
            f"the workbook's own code does not compile with PyTorch {torch.__version__}: "
            "docs/pytorch.md names the releases that work"
        ) from error
    library = ctypes.PyDLL(str(bridge_path()))
    library.workbook_open.argtypes = [c_int, c_int, c_char_p, c_int, py_object]
    library.workbook_open.restype = c_void_p
    library.workbook_close.argtypes = [c_void_p]
    library.workbook_route_operators.argtypes = [c_void_p]
    library.workbook_route_operators.restype = c_bool
    library.workbook_unroute_operators.argtypes = [c_void_p]
    library.workbook_call.argtypes = [c_void_p, *[py_object] * 5, c_bool, c_bool]
    library.workbook_call.restype = py_object
    library.workbook_start()
    return library
