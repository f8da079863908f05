"""The ways in which a kernel parameter can show part of a buffer.

Every buffer has ROWS x COLUMNS elements, and a view keeps each row apart. A thread
writes only its own row, so views may overlap in any way without a race.
"""

from __future__ import annotations

import random
from dataclasses import dataclass

from listing import Listing, Value, bits

ROWS, COLUMNS = 384, 8
LAYOUTS = ("whole", "dynamic", "flat", "shifted", "window", "strided")


def buffer_type(element: str) -> str:
    return f"memref<{ROWS}x{COLUMNS}x{element}>"


def storage_type(element: str) -> str:
    return f"memref<{ROWS * COLUMNS * bits(element) // 8}xi8>"


@dataclass(frozen=True)
class Buffer:
    value: Value
    element: str
    # The allocations that it may be.
    roots: frozenset[str]
    host_visible: bool = False
    # The bytes that it is a `memref.view` of, if any.
    storage: Value | None = None


@dataclass(frozen=True)
class View:
    element: str
    layout: str
    columns: int
    window_start: int

    @staticmethod
    def choose(rng: random.Random, element: str) -> View:
        layout = rng.choice(LAYOUTS)
        narrow = {"shifted": 5, "window": 4, "strided": 3}
        return View(element, layout, narrow.get(layout, COLUMNS), rng.randint(0, 4))

    @property
    def type(self) -> str:
        window = f"strided<[{COLUMNS}, 1], offset: {self.window_start}>"
        shapes = {
            "whole": f"{ROWS}x{COLUMNS}x{self.element}",
            "dynamic": f"?x?x{self.element}",
            "window": f"{ROWS}x{self.columns}x{self.element}, {window}",
            "strided": f"?x?x{self.element}, strided<[?, ?], offset: ?>",
        }
        return f"memref<{shapes.get(self.layout, f'?x{self.element}')}>"

    def indices(self, code: Listing, row: Value, column: Value) -> list[Value]:
        if self.layout not in ("flat", "shifted"):
            return [row, column]
        start = code.by_constant("arith.muli", row, COLUMNS)
        return [code.op("arith.addi", start, column)]

    def of(self, rng: random.Random, code: Listing, buffer: Buffer) -> Value:
        """Host code that makes this view of `buffer`."""
        whole = buffer.value
        if self.layout == "whole":
            return whole
        if self.layout == "dynamic":
            return code.cast("memref.cast", whole, self.type)
        if self.layout == "shifted" and buffer.storage:
            # This moves the pointer itself, off the alignment of an allocation.
            shift = rng.randint(0, COLUMNS - self.columns)
            start = code.constant(shift * bits(self.element) // 8)
            size = code.constant(ROWS * COLUMNS - shift)
            return code.define(
                self.type,
                f"memref.view {buffer.storage}[{start}][{size}]"
                f" : {buffer.storage.type} to {self.type}",
            )
        if self.layout == "window":
            part = f"[0, {self.window_start}] [{ROWS}, {self.columns}] [1, 1]"
        elif self.layout == "strided":
            numbers = (0, rng.randint(0, 3), ROWS, self.columns, 1, rng.randint(1, 2))
            part = "[{}, {}] [{}, {}] [{}, {}]".format(*map(code.constant, numbers))
        else:
            flat = f"memref<{ROWS * COLUMNS}x{self.element}>"
            text = f"memref.collapse_shape {whole} [[0, 1]] : {whole.type} into {flat}"
            return code.cast("memref.cast", code.define(flat, text), self.type)
        return code.define(
            self.type, f"memref.subview {whole}{part} : {whole.type} to {self.type}"
        )
