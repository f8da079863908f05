"""`kernel<<<grid, block>>>(args)` for MLIR: compile IR, then launch it.

>>> m = kl.compile(ir)
>>> m.axpy[blocks, 256](2.0, x, y)
"""

from . import _native, _nvidia
from ._compiled import Argument, Compiled, Function, Kernel, compile
from ._errors import (
    CompileError,
    CompileWarning,
    Diagnostic,
    Error,
    LaunchError,
    SimulatorError,
)
from ._module import Module
from ._native import Array, Launch

__version__: str = _native.version
__all__ = [
    "Argument",
    "Array",
    "CompileError",
    "CompileWarning",
    "Compiled",
    "Diagnostic",
    "Error",
    "Function",
    "Kernel",
    "Launch",
    "LaunchError",
    "Module",
    "SimulatorError",
    "compile",
]

_nvidia.add_wheels()
