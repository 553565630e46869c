"""Finds the tensors among a call's arguments and results. The bridge knows one by its `_cdata`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from ..errors import WorkbookError


@dataclass(frozen=True)
class OnHost:
    value: Any


def on_host(argument: Any) -> OnHost:
    """Marks an argument that would be on the CPU even in a program for a GPU."""
    return OnHost(argument)


def _map(change: Callable[[Any], Any], value: Any) -> Any:
    """Applies `change` inside lists, tuples and dicts. What it leaves alone is not copied."""
    if not isinstance(value, (list, tuple, dict)):
        return change(value)
    items = list(value.values() if isinstance(value, dict) else value)
    changed = [_map(change, item) for item in items]
    if all(new is old for new, old in zip(changed, items, strict=True)):
        return value
    if isinstance(value, dict):
        return dict(zip(value, changed, strict=True))
    return changed if isinstance(value, list) else tuple(changed)


def for_device(arguments: Any) -> tuple[Any, list[int]]:
    """The arguments as the function is to get them, and the tensors to lend to the device."""
    lent: list[int] = []

    def change(value: Any) -> Any:
        if isinstance(value, OnHost):
            return value.value
        if isinstance(value, torch.device) and value.type == "cpu":
            return torch.device("cuda", 0)
        if isinstance(value, torch.Tensor):
            if value.device.type not in ("cpu", "meta"):
                raise WorkbookError(
                    f"a tensor is on {value.device}, and the simulator takes CPU tensors: "
                    'change "cuda" to "cpu" in your script'
                )
            lent.append(value._cdata)
        return value

    return _map(change, arguments), lent


def results_in(returned: Any) -> list[int]:
    """Its tensors, and a 0 for each integer, which may say how much of a tensor is in use."""
    results: list[int] = []

    def note(value: Any) -> Any:
        if isinstance(value, (torch.Tensor, int)):
            results.append(value._cdata if isinstance(value, torch.Tensor) else 0)
        return value

    _map(note, returned)
    return results
