"""Makes each function and method of an extension's module a checked call."""

from __future__ import annotations

import functools
from collections.abc import Callable
from types import BuiltinFunctionType, ModuleType
from typing import Any

from .extension import Extension


def _checked(extension: Extension, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return extension.call(name, function, args, kwargs)

    return call


def checked_module(extension: Extension, native: ModuleType) -> ModuleType:
    """A copy, since the native module is never freed, and would keep the grader for good."""
    module = ModuleType(native.__name__)
    for name, value in vars(native).items():
        if isinstance(value, BuiltinFunctionType):
            value = _checked(extension, name, value)
        elif isinstance(value, ModuleType) and value.__name__.startswith(native.__name__ + "."):
            value = checked_module(extension, value)
        elif isinstance(value, type) and value.__module__ == native.__name__:
            _check_methods(extension, value)
        setattr(module, name, value)
    return module


def _check_methods(extension: Extension, owner: type) -> None:
    if hasattr(owner, "__members__"):  # An enum.
        return
    for name, member in list(vars(owner).items()):
        function = getattr(member, "__func__", None)
        if isinstance(function, BuiltinFunctionType) and not name.startswith("_pybind11"):
            checked = _checked(extension, f"{owner.__name__}.{name}", function)
            is_static = isinstance(member, staticmethod)
            setattr(owner, name, staticmethod(checked) if is_static else checked)
