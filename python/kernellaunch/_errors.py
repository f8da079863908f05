"""Exceptions, and the diagnostics that they carry."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Literal, NamedTuple


class Diagnostic(NamedTuple):
    severity: Literal["error", "warning", "note", "remark"]
    file: str
    """Empty, with a line and column of 0, if it has no place in a file."""
    line: int
    column: int
    message: str
    text: str
    """As the tools would print it."""


class Error(Exception):
    """The base of our exceptions."""

    diagnostics: Sequence[Diagnostic] = ()


class CompileError(Error):
    """The IR, a pipeline or a target is wrong, or a tool failed."""


class LaunchError(Error, RuntimeError):
    """A runtime call or host code failed."""


class SimulatorError(LaunchError):
    """The simulator found a fault, such as a bad address or a race."""


class CompileWarning(UserWarning):
    """The compiler or the assembler has something to say of code that compiled."""


def report(failure: type[Exception] | None, diagnostics: list[Diagnostic]) -> None:
    """What `_native` calls when the library fails, or has anything to say."""
    text = "".join(diagnostic.text for diagnostic in diagnostics).rstrip()
    if failure is None:
        warnings.warn(text, CompileWarning, stacklevel=3)
        return
    error = failure(text.removeprefix("error: "))
    if isinstance(error, Error):
        error.diagnostics = diagnostics
    try:
        raise error
    finally:
        # The traceback holds this frame, and the caller's with its arrays.
        del error
