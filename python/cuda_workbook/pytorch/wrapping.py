"""Makes each way into an extension a checked call: functions, methods and operators."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable
from types import BuiltinFunctionType, ModuleType
from typing import Any

import torch

from .extension import Extension

# For each key that an extension may register a kernel under, those of CPU tensors that lead there.
CPU_KEYS = {
    "CompositeImplicitAutograd": ("CPU", "AutogradCPU"),
    "CompositeExplicitAutograd": ("CPU",),
    "CUDA": ("CPU",),
    "AutogradCUDA": ("AutogradCPU",),
}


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


def operator_kernels() -> list[tuple[str, str]]:
    """Each operator outside PyTorch's own, with each key of CPU_KEYS that it has a kernel for."""
    return [
        (operator, key)
        for operator in torch._C._dispatch_get_all_op_names()
        if not operator.startswith("aten::")
        for key in CPU_KEYS
        if torch._C._dispatch_has_kernel_for_dispatch_key(operator, key)
    ]


def check_operators(
    extension: Extension, kernels: list[tuple[str, str]]
) -> list[torch.library.Library]:
    """Sends CPU tensors to these kernels, past any for the CPU, while the result is kept."""
    routes = {(operator, cpu): key for operator, key in kernels for cpu in CPU_KEYS[key]}
    libraries = []
    for (operator, cpu_key), key in routes.items():
        namespace, _, name = operator.partition("::")
        packet, _, overload = name.partition(".")
        handle = getattr(getattr(getattr(torch.ops, namespace), packet), overload or "default")
        dispatch_key = getattr(torch.DispatchKey, key)
        kernel = functools.partial(handle._op_dk, dispatch_key)
        libraries.append(torch.library.Library(namespace, "IMPL"))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # That the kernel for the CPU is replaced.
            libraries[-1].impl(name, _checked(extension, operator, kernel), cpu_key)
    return libraries
