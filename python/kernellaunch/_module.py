"""IR in our own MLIR, and the forms in which it can arrive."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, Protocol, TypeAlias, runtime_checkable

from . import _native
from ._native import Format


@runtime_checkable
class ForeignModule(Protocol):
    """A module or an op of another build of MLIR's Python bindings."""

    @property
    def operation(self) -> Any: ...


Source: TypeAlias = "str | bytes | os.PathLike[str] | Module | ForeignModule"


def read(ir: Source) -> tuple[str | bytes, str]:
    """Text or bytecode, and the name of its file."""
    if isinstance(ir, str) and ir.endswith((".mlir", ".mlirbc")) and "\n" not in ir:
        ir = Path(ir)
    if isinstance(ir, (str, bytes)):
        return ir, "<ir>"
    if isinstance(ir, os.PathLike):
        return Path(ir).read_bytes(), os.fspath(ir)
    if isinstance(ir, Module):
        return ir.bytecode(), "<module>"
    if isinstance(ir, ForeignModule):
        # The custom form changes less between MLIR versions than the generic form
        # and bytecode, which spell out how attributes are stored.
        return ir.operation.get_asm(enable_debug_info=True), "<module>"
    raise TypeError(
        f"expected text, bytecode, a path or an MLIR module, got {type(ir).__name__}"
    )


class Module:
    """IR in any of upstream's dialects and ours. Make one with `parse`."""

    def __init__(self, native: _native.Module) -> None:
        self._native = native

    @classmethod
    def parse(cls, ir: Source) -> Module:
        """Reads and verifies anything that `compile` takes."""
        return cls(_native.Module(*read(ir)))

    def verify(self) -> None:
        """Raises `CompileError` unless the IR is valid."""
        self._native.verify()

    def run(self, pipeline: str) -> Module:
        """Runs passes such as `"cse,kl-lower{target=sm_90}"`, and returns itself.

        A failure leaves the module as it was.
        """
        self._native.run(pipeline)
        return self

    def text(self, *, generic: bool = False, locations: bool = False) -> str:
        if generic:
            form = Format.GENERIC_WITH_LOCATIONS if locations else Format.GENERIC
        else:
            form = Format.TEXT_WITH_LOCATIONS if locations else Format.TEXT
        return self._native.write(form).decode()

    def bytecode(self) -> bytes:
        return self._native.write(Format.BYTECODE)

    def __str__(self) -> str:
        return self.text()

    def __reduce__(self) -> tuple[object, ...]:
        return self.parse, (self.bytecode(),)
