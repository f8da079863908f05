"""Prints a program from the fuzzer's generator, with the output of its host twin."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3] / "utils" / "fuzz"))

from random_program import Program
from twin import as_execution_test, expected_output


def print_test(seed: int) -> None:
    program = Program(seed)
    print(as_execution_test(program, expected_output(program)))
