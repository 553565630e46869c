"""`load` and `load_inline`, with the arguments of those in torch.utils.cpp_extension."""

from __future__ import annotations

import dataclasses
import fcntl
import importlib.util
import itertools
import json
import os
import shlex
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import torch

from ..errors import WorkbookError
from .bridge import bridge, bridge_path
from .building import Recipe, build, folders
from .extension import Extension
from .wrapping import checked_module

Words = Sequence[str] | None
AnyPath = str | os.PathLike[str]


@dataclasses.dataclass
class Loaded:
    extension: Extension
    result: ModuleType | str


_latest: dict[str, Loaded] = {}
_versions = itertools.count(1)


def load(
    name: str,
    sources: AnyPath | Sequence[AnyPath],
    extra_cflags: Words = None,
    extra_cuda_cflags: Words = None,
    extra_sycl_cflags: Words = None,
    extra_ldflags: Words = None,
    extra_include_paths: Words = None,
    build_directory: AnyPath | None = None,
    verbose: bool = False,
    with_cuda: bool | None = None,
    with_sycl: bool | None = None,
    is_python_module: bool = True,
    is_standalone: bool = False,
    keep_intermediates: bool = True,
) -> Any:
    """Builds and imports an extension that takes CPU tensors, and runs on the simulator."""
    if is_standalone or with_sycl:
        raise WorkbookError("only CUDA extensions for Python can be loaded, not SYCL or programs")
    files = [sources] if isinstance(sources, (str, os.PathLike)) else sources
    recipe = Recipe(
        name,
        [os.fspath(file) for file in files],
        None,
        extra_cflags or (),
        extra_cuda_cflags or (),
        extra_ldflags or (),
        extra_include_paths or (),
        verbose,
    )
    for source in recipe.sources:
        os.stat(source)
    return _load(recipe, with_cuda, is_python_module)


def load_inline(
    name: str,
    cpp_sources: str | Sequence[str],
    cuda_sources: str | Words = None,
    sycl_sources: str | Words = None,
    functions: str | Sequence[str] | Mapping[str, str] | None = None,
    extra_cflags: Words = None,
    extra_cuda_cflags: Words = None,
    extra_sycl_cflags: Words = None,
    extra_ldflags: Words = None,
    extra_include_paths: Words = None,
    build_directory: AnyPath | None = None,
    verbose: bool = False,
    with_cuda: bool | None = None,
    with_sycl: bool | None = None,
    is_python_module: bool = True,
    with_pytorch_error_handling: bool = True,
    keep_intermediates: bool = True,
    use_pch: bool = False,
    no_implicit_headers: bool = False,
    gil_not_used: bool = False,
) -> Any:
    """`load`, for sources in strings. Reports call them main.cpp and cuda.cu."""
    if sycl_sources or with_sycl:
        raise WorkbookError("only CUDA extensions can be loaded, not SYCL")
    _require_identifier(name)
    cpp = _strings(cpp_sources)
    if functions is not None:
        cpp += _bindings(functions, with_pytorch_error_handling)
    texts = {"main.cpp": cpp} | ({"cuda.cu": _strings(cuda_sources)} if cuda_sources else {})

    # By flag, so that a finding's line is the line of the string.
    def including(*headers: str) -> list[str]:
        return [] if no_implicit_headers else [f"-include {header}" for header in headers]

    folder = Path(build_directory or folders().cache / "inline" / name).absolute()
    recipe = Recipe(
        name,
        list(texts),
        folder,
        [*including("torch/extension.h"), *(extra_cflags or ())],
        [*including("torch/types.h", "cuda.h"), *(extra_cuda_cflags or ())],
        extra_ldflags or (),
        extra_include_paths or (),
        verbose,
    )
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "workbook.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Another process may use the same name.
        for file, parts in texts.items():
            (folder / file).write_text("\n".join(parts) + "\n", "utf-8")
        return _load(recipe, with_cuda, is_python_module)


def _strings(sources: str | Sequence[str]) -> list[str]:
    return [sources] if isinstance(sources, str) else list(sources)


def _bindings(functions: str | Sequence[str] | Mapping[str, str], wrapped: bool) -> list[str]:
    docs = functions if isinstance(functions, Mapping) else {f: f for f in _strings(functions)}
    lines = ["PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {"]
    for name, doc in docs.items():
        function = f"torch::wrap_pybind_function({name})" if wrapped else name
        lines.append(f'm.def("{name}", {function}, {json.dumps(doc, ensure_ascii=False)});')
    return [*lines, "}"]


def _require_identifier(name: str) -> None:
    if not name.isidentifier() or not name.isascii():
        raise WorkbookError(f"an extension's name must be a C identifier, and {name!r} is not")


def _load(recipe: Recipe, with_cuda: bool | None, is_python_module: bool) -> Any:
    _require_identifier(recipe.name)
    if not recipe.sources:
        raise WorkbookError("there are no sources to build")
    if with_cuda is None:
        with_cuda = any(source.endswith((".cu", ".cuh")) for source in recipe.sources)
    library = _build_afresh(recipe)
    earlier = _latest.get(recipe.name)
    if earlier is not None and earlier.extension.is_serving(library):
        shutil.rmtree(library.parent)
        return earlier.result
    if earlier is not None:
        _latest.pop(recipe.name).extension.withdraw_operators()

    extension = Extension(library, lends=with_cuda)
    result: ModuleType | str = str(library)
    if is_python_module:
        result = checked_module(extension, extension.start(lambda: _import(library)))
    else:
        extension.start(lambda: torch.ops.load_library(str(library)))
    _latest[recipe.name] = Loaded(extension, result)
    return result


def _build_afresh(recipe: Recipe) -> Path:
    """In a new folder, since the loader knows a library by its path."""
    bridge()
    library = Path(tempfile.mkdtemp(prefix="cuda-workbook-"), f"{recipe.name}.so")
    # The bridge replaces some of PyTorch's functions, and so comes before its libraries.
    ldflags = [shlex.quote(str(bridge_path())), *recipe.ldflags]
    try:
        build(dataclasses.replace(recipe, ldflags=ldflags), library)
    except BaseException:
        shutil.rmtree(library.parent)
        raise
    return library


def _import(library: Path) -> ModuleType:
    # pybind11 knows a module by its whole name, and Python finds its entry by the last part.
    name = f"cuda_workbook_{next(_versions)}.{library.stem}"
    spec = importlib.util.spec_from_file_location(name, library)
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
