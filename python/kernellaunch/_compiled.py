"""`compile`, and what it returns."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from ._module import Source, read
from ._native import Output

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


class Argument(NamedTuple):
    name: str
    """Empty if the IR gives it none."""
    type: str
    written: bool
    """Whether the code may write the memory that it points to."""

    def __str__(self) -> str:
        return f"%{self.name}: {self.type}" if self.name else self.type


class _Entry:
    def __init__(self, executable: _native.Executable, index: int, name: str) -> None:
        self._executable = executable
        self._index = index
        self.name = name

    @property
    def arguments(self) -> tuple[Argument, ...]:
        return tuple(map(Argument._make, self._executable.slots(self._index)[0]))

    @property
    def results(self) -> tuple[str, ...]:
        """Their MLIR types."""
        return tuple(slot[1] for slot in self._executable.slots(self._index)[1])

    @property
    def signature(self) -> str:
        results = f" -> ({', '.join(self.results)})" if self.results else ""
        return f"({', '.join(map(str, self.arguments))}){results}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}{self.signature}>"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._executable, self._index, self.name)


class Kernel(_Entry, _native.Kernel):
    """Launch it as `kernel[grid, block](*args)`."""

    @property
    def registers(self) -> int | None:
        """Of each thread, on the oldest target. None for NVIDIA without ptxas."""
        registers, _ = self._executable.resources(self._index)
        return registers if registers >= 0 else None

    @property
    def shared_bytes(self) -> int:
        """The static shared memory of each block."""
        return self._executable.resources(self._index)[1]


class Function(_Entry, _native.Function):
    """A public host function. Call it as `function(*args)`."""


class Compiled:
    """Has each kernel and host function as an attribute, unless its name is taken."""

    kernels: Mapping[str, Kernel]
    functions: Mapping[str, Function]
    targets: tuple[str, ...]

    def __init__(self, executable: _native.Executable) -> None:
        self._executable = executable
        self.targets = tuple(executable.targets().split(","))
        kernels, functions = {}, {}
        for index, (name, is_kernel) in enumerate(executable.entries()):
            if is_kernel:
                kernels[name] = Kernel(executable, index, name)
            else:
                functions[name] = Function(executable, index, name)
        self.kernels, self.functions = kernels, functions
        for name, entry in (kernels | functions).items():
            if not (name in kernels and name in functions) and not hasattr(self, name):
                setattr(self, name, entry)

    # A real one would slow down the look-up of every launch.
    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def llvm_ir(self, *, host: bool = False) -> str:
        """The kernels' optimised IR for the oldest target, or the host object's."""
        output = Output.HOST_LLVM if host else Output.DEVICE_LLVM
        return self._executable.emit(output).decode()

    def assembly(self) -> str:
        """The kernels' PTX or AMD assembly, for the oldest target."""
        return self._executable.emit(Output.ASSEMBLY).decode()

    def ptx(self) -> str:
        if not self.targets[0].startswith("sm_"):
            raise ValueError(f"{self.targets[0]} has no PTX; use assembly()")
        return self.assembly()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes an object (`.o`), a shared library (`.so`) or its header (`.h`)."""
        kinds = {".o": Output.OBJECT, ".so": Output.SHARED_LIBRARY, ".h": Output.HEADER}
        file = Path(path)
        if file.suffix not in kinds:
            raise ValueError(f"'{file}' must end in .o, .so or .h")
        contents = self._executable.emit(kinds[file.suffix])
        # A failure keeps the old file, and a process may have that mapped.
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            fresh = Path(folder, file.name)
            fresh.write_bytes(contents)
            fresh.replace(file)

    def __repr__(self) -> str:
        names = ", ".join([*self.kernels, *self.functions])
        return f"<Compiled for {','.join(self.targets)}: {names}>"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._executable,)


def _list_paths(given: Paths) -> list[str]:
    paths = [given] if isinstance(given, str | os.PathLike) else given
    return [os.fspath(path) for path in paths]


def compile(
    ir: Source,
    target: str | Sequence[str] | None = None,
    *,
    device: Literal["auto", "gpu", "sim"] = "auto",
    checks: bool = True,
    line_tables: bool = False,
    fp_contract: bool = False,
    fast_math: bool = False,
    optimize: bool = True,
    cache: bool = True,
    link_bitcode: Paths = (),
    shared_libs: Paths = (),
) -> Compiled:
    """Compiles text, bytecode, a path, or a module of any MLIR binding.

    Args:
        target: Chips of one vendor, such as `"sm_80,sm_90"`. By default the GPU's,
            or sm_90 if there is none.
        device: With `"auto"`, host arrays run on the simulator and device arrays
            on their GPU.
        checks: Whether the simulator checks the program as it runs.
        line_tables: For debuggers and profilers.
        fp_contract: Lets kernels fuse multiplies with adds.
        fast_math: Lets kernels reorder and approximate floating-point ops.
        optimize: Whether to specialise kernels for the launches in host functions.
        cache: Whether to use the compile cache that the tools use.
        link_bitcode: Files that define what device code only declares.
        shared_libs: Libraries that define what host code only declares.
    """
    if device not in _native.Device.__members__:
        raise ValueError(f"device must be 'auto', 'gpu' or 'sim', got {device!r}")
    targets = target.split(",") if isinstance(target, str) else list(target or ())
    return Compiled(
        _native.compile(
            *read(ir),
            targets,
            _native.Device[device],
            _list_paths(link_bitcode),
            _list_paths(shared_libs),
            line_tables,
            fp_contract,
            fast_math,
            checks,
            optimize,
            cache,
        )
    )
