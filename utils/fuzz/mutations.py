"""Small random changes to MLIR. Most of those to text leave it parseable."""

from __future__ import annotations

import random
import re
from typing import Callable, Sequence

NUMBERS = (
    0,
    1,
    -1,
    2,
    3,
    31,
    33,
    64,
    65,
    1025,
    65536,
    2**31 - 1,
    2**31,
    2**32,
    -(2**31),
    2**63 - 1,
    -(2**63),
)
SCALARS = (
    "i0",
    "i1",
    "i7",
    "i8",
    "i16",
    "i32",
    "i64",
    "i65",
    "i128",
    "si32",
    "ui8",
    "index",
    "f16",
    "bf16",
    "f32",
    "f64",
    "f80",
    "f128",
    "tf32",
    "f8E5M2",
)
TYPES = (
    "none",
    "complex<f16>",
    "complex<i8>",
    "tuple<i32>",
    "tensor<4xf32>",
    "vector<f32>",
    "vector<3xi1>",
    "vector<[4]xf32>",
    "vector<2x3xf16>",
    "vector<2xindex>",
    "memref<*xf32>",
    "memref<f32>",
    "memref<0xi8>",
    "memref<?xf32, 3>",
    'memref<2xf32, "space">',
    "memref<4xmemref<?xf32>>",
    "memref<4xf32, affine_map<(i) -> (i mod 2)>>",
    "memref<?xf32, strided<[-1], offset: ?>>",
    "(i32) -> i32",
    "!llvm.ptr",
    "!llvm.ptr<3>",
    "!llvm.struct<()>",
    '!llvm.struct<"hidden", opaque>',
    "!llvm.array<0 x i8>",
    "!gpu.async.token",
    "!kl.config",
    "!kl.stream",
    "!kl.event",
    "!kl.kernel<()>",
)
ATTRIBUTES = (
    "unit",
    "-1",
    "0 : i32",
    "1.5",
    '""',
    '"a b"',
    "[]",
    "{}",
    "i32",
    "@main",
    "array<i32>",
    "array<i32: 0, -1, 7>",
    "dense<1> : vector<2xi8>",
)
SYMBOLS = (
    '@""',
    '@"a b"',
    '@"\\00"',
    '@"\\0A"',
    "@main",
    "@malloc",
    "@printf",
    "@kl_on_error",
    "@cudaLaunchKernel",
    '@"llvm.trap"',
    "@kernels::@kernels",
)
STRINGS = ('""', '"%"', '"%s %n %*d"', '"\\00"', '"\\FF\\0A"', '"*/ \\22"', '"main"')

NUMBER = re.compile(r"(?<![\w%#^.@])-?\d+(?![\d.])")
SCALAR = re.compile(r"(?:\b|(?<=x))(?:[su]?i\d+|b?f\d+|index)\b")
TYPE = re.compile(
    r"(?:memref|vector|complex|![\w.]+)(?:<(?:[^<>\n]|<[^<>\n]*>)*>)?(?![\w.])"
    r"|\b(?:i\d+|b?f\d+|index)\b"
)
VALUE = re.compile(r"%\w+")
SYMBOL = re.compile(r'@(?:[\w.$]+|"[^"\n]*")')
STRING = re.compile(r'(?<!@)"[^"\n]*"(?!\()')
OPERATION = re.compile(r"(?<![\w.#!@])[a-z]+\.[a-z_.0-9]+\b(?! =)")
KEYWORD = re.compile(r"(?<= )[a-z_]+(?=[ (\n])")
ATTRIBUTE_VALUE = re.compile(
    r"(?<=\w = )(?:#[\w.]+<[^<>\n]*>|array<[^<>\n]*>|[^,}>\n%]+(?=[,}>]))"
)
ATTRIBUTE = re.compile(
    r"(?<=[{,]) ?[a-z]+[._][\w.]+(?: = (?:[#\w.]+<[^<>\n]*>|[^,{}\n]+))?(?=[,}])"
)
CLAUSE = re.compile(r" (?:[a-z_]+ ?\([^()\n]*\)|kernel|private|async|managed|constant)")


class TextMutator:
    """Takes replacements from the text itself, from other inputs, or from lists."""

    def __init__(self, rng: random.Random, corpus: Sequence[str]) -> None:
        self.rng, self.corpus = rng, corpus
        self.changes: list[Callable[[str], str]] = [
            *[lambda text: self.replace(text, NUMBER, [str(n) for n in NUMBERS])] * 3,
            *[lambda text: self.rename(text, SCALAR, SCALARS)] * 2,
            *[lambda text: self.rename(text, TYPE, TYPES + SCALARS)] * 3,
            *[lambda text: self.replace(text, ATTRIBUTE_VALUE, ATTRIBUTES)] * 2,
            *[self.add_attribute, self.swap_operand, self.move_lines] * 2,
            lambda text: self.rename(text, SYMBOL, SYMBOLS),
            lambda text: self.replace(text, SYMBOL, SYMBOLS),
            lambda text: self.replace(text, STRING, STRINGS),
            lambda text: self.replace(text, KEYWORD, [""]),
            lambda text: self.replace(text, CLAUSE, [""]),
            self.swap_operation,
            self.borrow_lines,
            self.wrap_lines,
        ]

    def mutate(self, text: str) -> str:
        for _ in range(self.rng.choice((1, 1, 1, 2, 3))):
            text = self.first_change(text)
        return text

    def first_change(self, text: str) -> str:
        """Not every kind of change finds something to work on."""
        attempts = (self.rng.choice(self.changes)(text) for _ in range(10))
        return next((changed for changed in attempts if changed != text), text)

    def find(self, text: str, pattern: re.Pattern[str]) -> re.Match[str] | None:
        matches = list(pattern.finditer(text))
        return self.rng.choice(matches) if matches else None

    def substitute(
        self, text: str, pattern: re.Pattern[str], listed: Sequence[str]
    ) -> str:
        donor = self.rng.choice((text, self.rng.choice(self.corpus), "", ""))
        match = self.find(donor, pattern)
        return match[0] if match else self.rng.choice(listed)

    def replace(
        self, text: str, pattern: re.Pattern[str], listed: Sequence[str]
    ) -> str:
        if not (match := self.find(text, pattern)):
            return text
        new = self.substitute(text, pattern, listed)
        return text[: match.start()] + new + text[match.end() :]

    def rename(self, text: str, pattern: re.Pattern[str], listed: Sequence[str]) -> str:
        """Changes every use at once, so that they still agree."""
        if not (match := self.find(text, pattern)):
            return text
        old, new = match[0], self.substitute(text, pattern, listed)
        return pattern.sub(lambda other: new if other[0] == old else other[0], text)

    def swap_operand(self, text: str) -> str:
        match = self.find(text, re.compile(r"%\w+(?=[,)\]>]| :)"))
        earlier = VALUE.findall(text, 0, match.start())[-12:] if match else []
        if not match or not earlier:
            return text
        return f"{text[: match.start()]}{self.rng.choice(earlier)}{text[match.end() :]}"

    def swap_operation(self, text: str) -> str:
        if not (match := self.find(text, OPERATION)):
            return text
        dialect = match[0].partition(".")[0] + "."
        known = OPERATION.findall(text + self.rng.choice(self.corpus))
        new = self.rng.choice([name for name in known if name.startswith(dialect)])
        return f"{text[: match.start()]}{new}{text[match.end() :]}"

    def add_attribute(self, text: str) -> str:
        donors = self.rng.sample(self.corpus, min(8, len(self.corpus)))
        attribute = self.find("".join(donors), ATTRIBUTE)
        place = self.find(
            text,
            re.compile(
                r"attributes \{|(?:func|module) .*[^}](?= \{$)|%\w+: [^,()\n]+(?=[,)])",
                re.MULTILINE,
            ),
        )
        if not attribute or not place:
            return text
        if place[0] == "attributes {":
            new = f"{attribute[0]}, "
        else:
            new = f"{'' if place[0][0] == '%' else ' attributes'} {{{attribute[0]}}}"
        return text[: place.end()] + new + text[place.end() :]

    def span(self, lines: list[str]) -> slice:
        """Some line, and those after it that close its braces or continue it."""
        start = end = self.rng.randrange(len(lines))
        depth = 0
        while end < len(lines):
            depth += lines[end].count("{") - lines[end].count("}")
            end += 1
            following = lines[end].lstrip() if end < len(lines) else ""
            if depth <= 0 and not following.startswith((":", "blocks ", "args")):
                break
        return slice(start, end)

    def move_lines(self, text: str) -> str:
        """Deletes, moves or repeats an op."""
        lines = text.split("\n")
        span = self.span(lines)
        part, action = lines[span], self.rng.choice(("delete", "move", "repeat"))
        if action != "repeat":
            del lines[span]
        if action != "delete":
            at = self.rng.randint(0, len(lines))
            lines[at:at] = part
        return "\n".join(lines)

    def borrow_lines(self, text: str) -> str:
        """Takes an op from another input, and gives it operands from this one."""
        donor, lines = self.rng.choice(self.corpus).split("\n"), text.split("\n")
        part, at = "\n".join(donor[self.span(donor)]), self.rng.randint(0, len(lines))
        nearby = VALUE.findall("\n".join(lines[:at]))[-8:]
        if nearby and "\n" not in part:
            results, equals, rest = part.rpartition(" = ")
            operands = VALUE.sub(lambda _: self.rng.choice(nearby), rest)
            part = results.replace("%", "%borrowed_") + equals + operands
        return "\n".join([*lines[:at], part, *lines[at:]])

    def wrap_lines(self, text: str) -> str:
        lines = text.split("\n")
        span = self.span(lines)
        opening, closing = self.rng.choice(
            (
                ("module {", "}"),
                ("module @inner attributes {gpu.container_module} {", "}"),
                ("gpu.module @inner {", "}"),
                ("scf.execute_region {", "scf.yield }"),
                ("affine.for %wrapped = 0 to 2 {", "}"),
                ("memref.alloca_scope {", "}"),
            )
        )
        lines[span] = [opening, *lines[span], closing]
        return "\n".join(lines)


def mutate_bytes(rng: random.Random, data: bytes) -> bytes:
    """Mostly keeps the length, which bytecode records for each section."""
    changed = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 4))):
        at = rng.randrange(len(changed))
        choice = rng.random()
        if choice < 0.5:
            # The next or previous small number, in bytecode's encoding.
            changed[at] = (changed[at] + rng.choice((-4, -2, 2, 4))) % 256
        elif choice < 0.75:
            changed[at] = rng.choice(data)
        elif choice < 0.95:
            changed[at] ^= 1 << rng.randrange(8)
        else:
            del changed[at + 1 : at + rng.choice((2, 9, len(data)))]
    return bytes(changed)
