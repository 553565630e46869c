"""One loaded extension and its grader, which checks each call of it."""

from __future__ import annotations

import ctypes
import filecmp
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import warnings
import weakref
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import installation
from ..errors import WorkbookError
from ..reports import CallReport, KernelError, KernelWarning, open_profiles
from .bridge import bridge
from .tensors import for_device, results_in

# A lent tensor is changed in place, so only one thread is in a call at a time.
_in_call = threading.RLock()
# A callback's tensors are on the device already, if it calls the extension that called it.
_thread = threading.local()


class Extension:
    def __init__(self, library: Path, *, lends: bool) -> None:
        """The library's folder goes with this object. One with no CUDA `lends` no tensor."""
        self.library = library
        self._lends = lends
        self._has_operators = False
        self._process_id = os.getpid()
        weakref.finalize(self, _remove, library.parent, self._process_id)
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with ours:
            with theirs:
                # A session of its own keeps Ctrl-C from it: the bridge tells it when to stop.
                self._grader = grader = subprocess.Popen(
                    [installation.grader_path(), "--serve-extension", str(library)],
                    stdin=theirs.fileno(),
                    start_new_session=True,
                )
            _, memory, _, _ = socket.recv_fds(ours, 1, 1)
            if not memory:
                grader.wait()
                raise WorkbookError("the grader did not start: its message is above")
            call = weakref.WeakMethod(self._call_from_cpp)
            self._handle = bridge().workbook_open(
                ours.detach(), memory[0], bytes(library), grader.pid, call
            )
        if self._handle is None:
            raise WorkbookError("there is no memory to share with the grader")
        # At exit the grader stays, for the extension's destructors, until its socket closes.
        # Popen must then take it for ended, or it warns.
        weakref.finalize(self, setattr, grader, "returncode", 0)
        weakref.finalize(self, _close, self._handle, grader, self._process_id).atexit = False

    def is_serving(self, library: Path) -> bool:
        """Whether that is a copy of its own library, and its grader still serves this process."""
        is_running = os.getpid() == self._process_id and self._grader.poll() is None
        return is_running and filecmp.cmp(library, self.library, shallow=False)

    def call(
        self,
        name: str,
        function: Callable[..., Any],
        args: Sequence[Any],
        kwargs: Mapping[str, Any],
    ) -> Any:
        """`function` must be native: a crash abandons its frames."""
        if not self._lends or getattr(_thread, "calling", None) is self:
            return function(*args, **kwargs)
        (args, kwargs), lent = for_device((tuple(args), dict(kwargs)))
        return self._run(name, function, args, kwargs, lent, results_in)

    def start(self, importer: Callable[[], Any]) -> Any:
        """Runs what loads the library, whose kernels and operators announce themselves then."""
        with _in_call:
            bridge().workbook_note_operators()
            try:
                return self._run(
                    self.library.stem, importer, (), {}, [], lambda _: [], guarded=False
                )
            finally:
                self._has_operators = bridge().workbook_route_operators(self._handle)

    def withdraw_operators(self) -> None:
        """If it has any, its functions must not be called after this."""
        if self._has_operators:
            bridge().workbook_unroute_operators(self._handle)
            ctypes.PyDLL(str(self.library)).workbook_unload()

    def _call_from_cpp(self, name: str, work: Callable[[], list[int]], lent: list[int]) -> None:
        if self._lends:
            self._run(name, work, (), {}, lent, list)
        else:
            work()

    def _run(
        self,
        name: str,
        function: Callable[..., Any],
        args: Any,
        kwargs: Any,
        lent: list[int],
        results: Callable[[Any], list[int]],
        *,
        guarded: bool = True,
    ) -> Any:
        if os.getpid() != self._process_id:
            raise WorkbookError(
                "a forked process cannot use its parent's extension, as with CUDA: "
                'use the start method "spawn"'
            )
        with _in_call:
            sys.stdout.flush()  # Kernels print through the C library.
            outer, _thread.calling = getattr(_thread, "calling", None), self
            try:
                result, exception, interruption, report = bridge().workbook_call(
                    self._handle,
                    function,
                    args,
                    kwargs,
                    lent,
                    results,
                    bool(open_profiles),
                    guarded,
                )
            finally:
                _thread.calling = outer
        outcome = CallReport(name, **json.loads(report)) if report else None
        if interruption is not None:
            if outcome is not None and outcome.has_error:
                print(outcome, file=sys.stderr)
            raise interruption
        if report is None:
            raise WorkbookError(f"the grader of {self.library.stem} has ended: load it again")
        if outcome is not None:
            _announce(outcome)
        if exception is not None:
            raise exception
        return result


def _announce(outcome: CallReport) -> None:
    if outcome.report["launches"]:
        for profile in open_profiles:
            profile.calls.append(outcome)
    if outcome.has_error:
        raise KernelError(outcome)
    if outcome.findings and not open_profiles:
        warnings.warn(repr(outcome), KernelWarning, stacklevel=5)


def _close(handle: int, grader: subprocess.Popen[bytes], process_id: int) -> None:
    if os.getpid() == process_id:
        bridge().workbook_close(handle)
        grader.kill()
        grader.wait()


def _remove(folder: Path, process_id: int) -> None:
    if os.getpid() == process_id:
        shutil.rmtree(folder, ignore_errors=True)
