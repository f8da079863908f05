"""Turns the module that mlir-translate imported from device IR into a gpu.module."""

import re
import sys

text, count = re.subn(r"(?m)^module .*\{$", "gpu.module @imported {", sys.stdin.read())
assert count == 1
print(text)
