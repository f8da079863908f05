"""Prints version 1 bytecode with another version in its place."""

import sys
from pathlib import Path


def varint(value):
    return bytes([2 * value + 1])


DIALECT_VERSION_SECTION = b"\x07" + varint(1)

path, version = sys.argv[1:]
before, found, after = (
    Path(path).read_bytes().partition(DIALECT_VERSION_SECTION + varint(1))
)
assert found
sys.stdout.buffer.write(before + DIALECT_VERSION_SECTION + varint(int(version)) + after)
