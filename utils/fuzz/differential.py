#!/usr/bin/env python3
"""Checks that generated programs print the same on the simulator as their twins do.

A program that differs is saved as an execution test, beside its twin.
"""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path

from random_program import Program
from twin import TwinFailed, as_execution_test, expected_output

TIMEOUT = 300


def find_difference(command: list[str], expected: list[str]) -> str | None:
    try:
        run = subprocess.run(
            command, capture_output=True, text=True, timeout=TIMEOUT, check=False
        )
    except subprocess.TimeoutExpired:
        return f"still running after {TIMEOUT} seconds"
    if run.returncode != 0:
        return f"exit status {run.returncode}\n{run.stderr[:1500]}"
    actual = run.stdout.splitlines()
    for number, (want, got) in enumerate(zip(expected, actual), start=1):
        if want != got:
            return f"line {number} is {got}, and the twin's is {want}"
    if len(actual) != len(expected):
        return f"{len(actual)} lines, and the twin has {len(expected)}"
    return None


def check(seed: int, options: argparse.Namespace) -> str | None:
    """What is wrong with one seed, or None. Only then are its files removed."""
    program = Program(seed, floats=not options.integers_only)
    source = options.output / f"seed-{seed}.mlir"
    twin = options.output / f"seed-{seed}-twin.mlir"
    twin.write_text(program.twin_text())
    try:
        expected = expected_output(program)
    except TwinFailed as error:
        return f"{twin}: {error}"
    source.write_text(as_execution_test(program, expected))
    for chip in options.targets:
        for flags in options.flags or [""]:
            arguments = [str(source), f"--target={chip}", *shlex.split(flags)]
            steps = [([f"{options.bin}/kl-run", *arguments, "--device=sim"], expected)]
            if options.assemble:
                compile = [f"{options.bin}/kl-compile", *arguments, "-o", os.devnull]
                steps.append((compile, []))
            for command, output in steps:
                if difference := find_difference(command, output):
                    return f"$ {shlex.join(command)}\n{difference}"
    source.unlink()
    twin.unlink()
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many seeds")
    parser.add_argument("--targets", nargs="+", default=["sm_90", "gfx942"])
    parser.add_argument(
        "--flags",
        action="append",
        help="options for our tools, as --flags='-g -j1'; each use adds a run",
    )
    parser.add_argument(
        "--assemble", action="store_true", help="also make the GPU's object"
    )
    parser.add_argument(
        "--integers-only",
        action="store_true",
        help="for flags that change how floats round",
    )
    parser.add_argument("--output", type=Path, default=Path("build/fuzz/programs"))
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)

    failures = 0
    for seed in range(options.seed, options.seed + options.count):
        if problem := check(seed, options):
            failures += 1
            print(f"seed {seed}: {problem}", flush=True)
    print(
        f"{options.count - failures} of {options.count} programs agree with their twins"
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
