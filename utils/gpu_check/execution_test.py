"""Reads an execution test and judges a run of it, for lit and for gpu-check.

A test is a `.mlir` program with a `@main`, or a `.py` generator that prints one
for the chip named by its argument. Comments on lines of their own direct it:

    OUT: text             the next line of standard output, exactly
    OUT-ANY: text         as OUT, but adjacent ones may come in any order
    FAILS: text           the exit status is not 0, and standard error has text
    CHIPS: chips          what to simulate, if not DEFAULT_CHIPS
    GPUS: chips           what gpu-check builds for, if not DEFAULT_GPUS
    NEEDS: features       lit features without which the test is skipped
    SIMULATOR-ONLY: why   undefined on hardware, so gpu-check leaves it out
    UNCHECKED-ONLY: why   the simulator's checks report it, so it runs without
    GPU-ONLY: prefix      the simulator must refuse an op whose name begins so

A generator holds the last six in its own comments and prints the first three.
This file travels to GPU machines, so it keeps to Python 3.8's standard library.
"""

from __future__ import annotations

import difflib
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

SUFFIXES = (".mlir", ".py")
DEFAULT_CHIPS = ("sm_90", "gfx942", "gfx1100")
DEFAULT_GPUS = ("sm_75", "sm_80", "sm_90", "sm_100", "sm_120")

_DIRECTIVE = re.compile(r"^ *(?://|#) ([A-Z][A-Z-]+):(?: (.*))?$", re.MULTILINE)


class BadTest(Exception):
    """The test itself is at fault, not what it tests."""


@dataclass
class Directives:
    # Lines within a group may come in any order.
    output: list[list[str]] = field(default_factory=list)
    failure: str | None = None
    chips: tuple[str, ...] = DEFAULT_CHIPS
    gpus: tuple[str, ...] = DEFAULT_GPUS
    needs: tuple[str, ...] = ()
    simulator_only: bool = False
    unchecked_only: bool = False
    refused_op: str | None = None


def parse(text: str) -> Directives:
    directives = Directives()
    previous = ""
    for name, value in _DIRECTIVE.findall(text):
        if not value and not name.startswith("OUT"):
            raise BadTest(f"{name} needs a value")
        if name == previous == "OUT-ANY":
            directives.output[-1].append(value)
        elif name in ("OUT", "OUT-ANY"):
            directives.output.append([value])
        elif name == "FAILS":
            directives.failure = value
        elif name == "CHIPS":
            directives.chips = tuple(value.split())
        elif name == "GPUS":
            directives.gpus = tuple(value.split())
        elif name == "NEEDS":
            directives.needs = tuple(value.split())
        elif name == "SIMULATOR-ONLY":
            directives.simulator_only = True
        elif name == "UNCHECKED-ONLY":
            directives.unchecked_only = True
        elif name == "GPU-ONLY":
            directives.refused_op = value
        else:
            raise BadTest(f"unknown directive {name}")
        previous = name
    return directives


def is_nvidia(chip: str) -> bool:
    return chip.startswith("sm_")


def materialize(
    test: Path, chip: str, scratch: Path, helpers: Path, env: dict[str, str]
) -> tuple[Path, Directives]:
    """The program for `chip`, written to `scratch` if generated, and its results."""
    program = test
    if test.suffix == ".py":
        path = os.pathsep.join(filter(None, [str(helpers), env.get("PYTHONPATH")]))
        generated = subprocess.run(
            [sys.executable, "-B", str(test), chip],
            env={**env, "PYTHONPATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
        if generated.returncode != 0:
            raise BadTest(f"the generator failed:\n{generated.stderr}")
        program = scratch
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text(generated.stdout)
    expected = parse(program.read_text())
    if not expected.output and expected.failure is None:
        raise BadTest("it expects nothing; add OUT or FAILS")
    return program, expected


def _compare(groups: list[list[str]], stdout: str) -> str | None:
    lines = stdout.splitlines()
    expected: list[str] = []
    actual: list[str] = []
    for group in groups:
        actual += sorted(lines[len(expected) : len(expected) + len(group)])
        expected += sorted(group)
    actual += lines[len(expected) :]
    if actual == expected:
        return None
    diff = difflib.unified_diff(expected, actual, "expected", "actual", lineterm="")
    return "\n".join(list(diff)[:60])


def judge(expected: Directives, status: int, stdout: str, stderr: str) -> str | None:
    """What is wrong with a run, or None if it passed."""
    problem: str | None
    if status < 0:
        problem = f"killed by signal {-status}"
    elif expected.failure is None and status != 0:
        problem = f"exit status {status}"
    elif expected.failure is not None and status == 0:
        problem = "exit status 0, but it should have failed"
    elif expected.failure is not None and expected.failure not in stderr:
        problem = f"standard error lacks '{expected.failure}'"
    else:
        problem = _compare(expected.output, stdout)
    return problem and f"{problem}\n{stderr[:4000]}".rstrip()


def check(
    command: list[str],
    expected: Directives,
    timeout: float,
    env: dict[str, str] | None = None,
) -> str | None:
    """Runs `command` and judges it."""
    try:
        run = subprocess.run(
            command,
            env=env,
            timeout=timeout,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    except subprocess.TimeoutExpired:
        return f"still running after {timeout:g} seconds"
    return judge(expected, run.returncode, run.stdout, run.stderr)
