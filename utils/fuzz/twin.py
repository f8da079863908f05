"""Runs the twin of a generated program with upstream's tools alone."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

from random_program import Program

PASSES = (
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    # Not --arith-expand, whose minimumf and maximumf ignore the sign of zero.
    "--convert-arith-to-llvm",
    "--convert-vector-to-scf",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)


class TwinFailed(Exception):
    """The generator or upstream is at fault, not KernelLaunch."""


def find_llvm() -> Path:
    """The folder of upstream's tools: LLVM_BIN, the PATH's, or Debian's."""
    runner = shutil.which("mlir-runner", path=os.environ.get("LLVM_BIN"))
    return Path(runner or "/usr/lib/llvm-22/bin/mlir-runner").resolve().parent


def expected_output(program: Program) -> list[str]:
    llvm = find_llvm()
    utilities = llvm.parent / "lib" / "libmlir_c_runner_utils.so"
    text = program.twin_text()
    for command in (
        [f"{llvm}/mlir-opt", *PASSES],
        [
            f"{llvm}/mlir-runner",
            "--entry-point-result=void",
            f"--shared-libs={utilities}",
        ],
    ):
        run = subprocess.run(
            command, input=text, capture_output=True, text=True, check=False
        )
        if run.returncode != 0:
            raise TwinFailed(f"{command[0]} failed:\n{run.stderr[:2000]}")
        text = run.stdout
    return text.splitlines()


def as_execution_test(program: Program, expected: list[str]) -> str:
    return program.gpu_text() + "".join(f"// OUT: {line}\n" for line in expected)
