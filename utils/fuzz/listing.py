"""Writes a GPU program and its plain host twin side by side."""

from __future__ import annotations

import contextlib
import itertools
from typing import Iterator, NamedTuple

INTEGERS = ("i8", "i16", "i32", "i64", "index")
FLOATS = ("f16", "bf16", "f32", "f64")


class Value(NamedTuple):
    name: str
    type: str

    def __str__(self) -> str:
        return self.name


def bits(type: str) -> int:
    return 64 if type == "index" else int(type.lstrip("ibf"))


def names(values: list[Value]) -> str:
    return ", ".join(value.name for value in values)


def types(values: list[Value]) -> str:
    return ", ".join(value.type for value in values)


def typed(values: list[Value]) -> str:
    return ", ".join(f"{value} : {value.type}" for value in values)


class Listing:
    """Lines go to both programs, except within `gpu_only` and `twin_only`."""

    def __init__(self, prefix: str) -> None:
        self.gpu: list[str] = []
        self.twin: list[str] = []
        self._sides = [self.gpu, self.twin]
        self._names = (f"%{prefix}{number}" for number in itertools.count())

    @contextlib.contextmanager
    def _only(self, side: list[str]) -> Iterator[None]:
        before, self._sides = self._sides, [side]
        yield
        self._sides = before

    def gpu_only(self) -> contextlib.AbstractContextManager[None]:
        return self._only(self.gpu)

    def twin_only(self) -> contextlib.AbstractContextManager[None]:
        return self._only(self.twin)

    def emit(self, line: str) -> None:
        for side in self._sides:
            side.append(line)

    def fresh(self, type: str) -> Value:
        return Value(next(self._names), type)

    def define(self, type: str, text: str) -> Value:
        value = self.fresh(type)
        self.emit(f"{value} = {text}")
        return value

    def op(self, name: str, *operands: Value) -> Value:
        """For ops whose operands and result have one type."""
        type = operands[-1].type
        return self.define(type, f"{name} {names(list(operands))} : {type}")

    def cast(self, name: str, value: Value, type: str) -> Value:
        return self.define(type, f"{name} {value} : {value.type} to {type}")

    def compare(self, predicate: str, left: Value, right: Value) -> Value:
        name = "arith.cmpf" if left.type in FLOATS else "arith.cmpi"
        return self.define("i1", f"{name} {predicate}, {left}, {right} : {left.type}")

    def constant(self, number: float, type: str = "index") -> Value:
        if type in FLOATS:
            return self.define(type, f"arith.constant {number:.9e} : {type}")
        half = 2 ** (bits(type) - 1)
        wrapped = (int(number) + half) % (2 * half) - half
        return self.define(type, f"arith.constant {wrapped} : {type}")

    def by_constant(self, name: str, value: Value, number: float) -> Value:
        return self.op(name, value, self.constant(number, value.type))

    def load(self, buffer: Value, type: str, *at: Value) -> Value:
        return self.define(
            type, f"memref.load {buffer}[{names(list(at))}] : {buffer.type}"
        )

    def store(self, value: Value, buffer: Value, *at: Value) -> None:
        self.emit(f"memref.store {value}, {buffer}[{names(list(at))}] : {buffer.type}")

    def open_loop(self, count: Value) -> Value:
        """The caller emits the closing brace."""
        zero, one, step = self.constant(0), self.constant(1), self.fresh("index")
        self.emit(f"scf.for {step} = {zero} to {count} step {one} {{")
        return step

    def resize(self, value: Value, type: str, signed: bool = True) -> Value:
        """Converts between integer types."""
        if value.type == type:
            return value
        if "index" in (value.type, type):
            name = "arith.index_cast" if signed else "arith.index_castui"
        elif bits(type) < bits(value.type):
            name = "arith.trunci"
        else:
            name = "arith.extsi" if signed else "arith.extui"
        return self.cast(name, value, type)

    def from_integer(self, value: Value, type: str) -> Value:
        """Any integer as `type`. Floats come out small, and mostly inexact."""
        if type not in FLOATS:
            return self.resize(value, type)
        small = self.cast("arith.sitofp", self.resize(value, "i8"), type)
        return self.by_constant("arith.mulf", small, 0.37)

    def mix(self, digest: Value, value: Value) -> Value:
        """Folds every bit of `value` into an i64."""
        if value.type in FLOATS:
            value = self.cast("arith.bitcast", value, f"i{bits(value.type)}")
        wide = self.resize(value, "i64", signed=False)
        return self.op(
            "arith.addi", self.by_constant("arith.muli", digest, 0x2545F491), wide
        )
