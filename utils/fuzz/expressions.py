"""Random scalar and vector code that has one defined result on every machine."""

from __future__ import annotations

import contextlib
import random
from typing import Callable, Iterator

from listing import FLOATS, INTEGERS, Listing, Value, bits, names

# Where arithmetic in 32 bits would part from arithmetic in 64.
EDGES = (2**15, 2**16, 2**31, 2**31, 2**32, -(2**31), 2**33, 2**40)
TOTAL_OPS = ("addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "maxui")
DIVISIONS = ("divui", "remui", "divsi", "remsi", "ceildivsi", "floordivsi", "ceildivui")
SHIFTS = ("shli", "shrui", "shrsi")
PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
ROUNDINGS = ("absf", "floor", "ceil", "trunc", "round", "roundeven")
AFFINE_RESULTS = (
    "a * {m} + b",
    "(a * {m} - b) floordiv {n}",
    "(a + {m}) ceildiv {n} - b",
    "(b - a * {m}) mod {n}",
)
MAX_DEPTH = 2


def random_number(rng: random.Random, type: str) -> float:
    if type in FLOATS:
        return rng.choice([1, -1]) * rng.uniform(0.1, 20)
    near_edge = rng.choice(EDGES) + rng.randint(-40, 3)
    return rng.choice([rng.randint(-2, 9), rng.randint(0, 300), near_edge, near_edge])


class Expressions:
    """Grows a pool of values. No float in it is NaN or large."""

    def __init__(self, rng: random.Random, code: Listing, floats: bool) -> None:
        self.rng, self.code = rng, code
        self.types: tuple[str, ...] = INTEGERS + FLOATS * floats
        self.pool: list[Value] = []
        # Indices whose range a compiler can know from the launch.
        self.ids: list[Value] = []
        self.depth = 0
        self.makers: list[Callable[[], Value]] = [
            *[self.integer_op, self.index_chain] * 2,
            *[self.float_op] * (2 * floats),
            self.bit_count,
            self.affine,
            self.selection,
            self.vector_op,
        ]
        self.region_makers = [self.branch, self.counted_loop, self.while_loop]

    def grow(self, count: int) -> None:
        for _ in range(count):
            makers = self.makers + self.region_makers * (self.depth < MAX_DEPTH)
            self.pool.append(self.rng.choice(makers)())

    @contextlib.contextmanager
    def region(self, *arguments: Value) -> Iterator[None]:
        size = len(self.pool)
        self.pool += arguments
        self.depth += 1
        yield
        self.depth -= 1
        del self.pool[size:]

    def digest(self, values: list[Value]) -> Value:
        total = self.code.constant(1, "i64")
        for value in values:
            total = self.code.mix(total, value)
        return total

    def pick(self, type: str) -> Value:
        same = [value for value in self.pool if value.type == type]
        if same and self.rng.random() < 0.8:
            return self.rng.choice(same[-4:] if self.rng.random() < 0.5 else same)
        return self.convert(self.rng.choice(self.pool), type)

    def operand(self, type: str) -> Value:
        if self.rng.random() < 0.3:
            return self.code.constant(random_number(self.rng, type), type)
        return self.pick(type)

    def below(self, limit: Value | int) -> Value:
        """An index from 0 up to `limit`."""
        if isinstance(limit, int):
            if self.rng.random() < 0.5:
                return self.code.constant(self.rng.randrange(limit))
            limit = self.code.constant(limit)
        return self.code.op("arith.remui", self.pick("index"), limit)

    def convert(self, value: Value, type: str) -> Value:
        code = self.code
        if value.type == type:
            return value
        if value.type not in FLOATS:
            if type in FLOATS:
                return code.from_integer(value, type)
            return code.resize(value, type, signed=self.rng.random() < 0.5)
        if type not in FLOATS:
            return code.resize(code.cast("arith.fptosi", value, "i32"), type)
        for step in ("f32", type):
            if step != value.type:
                name = "extf" if bits(step) > bits(value.type) else "truncf"
                value = code.cast(f"arith.{name}", value, step)
        return self.tame(value)

    def tame(self, value: Value) -> Value:
        code = self.code
        size = code.op("math.absf", value)
        fits = code.compare("olt", size, code.constant(1e4, value.type))
        if value.type == "bf16":
            # Some CPUs flush its subnormals.
            large = code.compare("ogt", size, code.constant(1e-3, value.type))
            fits = code.op("arith.andi", fits, large)
        return code.op("arith.select", fits, value, code.constant(1.5, value.type))

    def condition(self) -> Value:
        type = self.rng.choice((*self.types, "index"))
        predicates = ("olt", "oge", "une") if type in FLOATS else PREDICATES
        predicate = self.rng.choice(predicates)
        return self.code.compare(predicate, self.pick(type), self.operand(type))

    def combine(self, left: Value, right: Value) -> Value:
        name = self.rng.choice(TOTAL_OPS + DIVISIONS + SHIFTS)
        width = bits(left.type)
        if name in SHIFTS:
            right = self.code.by_constant("arith.andi", right, width - 1)
        elif name in DIVISIONS:
            right = self.code.by_constant("arith.andi", right, 2 ** (width - 1) - 1)
            right = self.code.by_constant("arith.ori", right, 1)
        return self.code.op(f"arith.{name}", left, right)

    def integer_op(self) -> Value:
        type = self.rng.choice(INTEGERS)
        return self.combine(self.pick(type), self.operand(type))

    def bit_count(self) -> Value:
        name = self.rng.choice(("ctlz", "cttz", "ctpop"))
        return self.code.op(f"math.{name}", self.pick(self.rng.choice(INTEGERS[:4])))

    def index_chain(self) -> Value:
        """Takes an id to about an edge, then does what depends on the high bits."""
        rng, code = self.rng, self.code
        value, edge = rng.choice(self.ids), rng.choice(EDGES)
        if rng.random() < 0.5:
            scale = edge // rng.choice((1, 2, 3, 31, 32, 63, 64, 127, 255, 1023))
            value = code.by_constant("arith.muli", value, scale)
        else:
            value = code.by_constant("arith.addi", value, edge - rng.randint(0, 64))
        if rng.random() < 0.5:
            name = rng.choice(("arith.addi", "arith.subi", "index.add", "index.sub"))
            other = rng.choice(self.ids)
            suffix = " : index" if name.startswith("arith") else ""
            value = code.define("index", f"{name} {value}, {other}{suffix}")
        if rng.random() < 0.3:
            below = code.compare(rng.choice(PREDICATES), value, code.constant(edge))
            return code.resize(below, "index", signed=False)
        return self.combine(value, code.constant(rng.choice((3, 7, 31, 33, abs(edge)))))

    def affine(self) -> Value:
        rng = self.rng
        # Overflow in an affine map is undefined.
        wide = self.code.by_constant("arith.remsi", self.pick("index"), 2**34 + 1)
        operands = rng.sample([wide, rng.choice(self.ids), rng.choice(self.ids)], 2)
        name = rng.choice(("apply", "apply", "min", "max"))
        results = ", ".join(
            result.format(m=rng.choice((2, 5, 2**24, 2**26)), n=rng.choice((3, 8, 77)))
            for result in rng.sample(AFFINE_RESULTS, 1 if name == "apply" else 2)
        )
        return self.code.define(
            "index",
            f"affine.{name} affine_map<(a, b) -> ({results})>({names(operands)})",
        )

    def float_op(self) -> Value:
        rng, code = self.rng, self.code
        type = rng.choice((*FLOATS, "f32"))
        value = self.pick(type)
        if rng.random() < 0.3:
            name = rng.choice((*ROUNDINGS, "sqrt"))
            return self.tame(code.op(f"math.{name}", value))
        if bits(type) >= 32 and rng.random() < 0.2:
            fused = code.op("math.fma", value, self.pick(type), self.operand(type))
            return self.tame(fused)
        # A product that feeds a sum shows a contraction that was not asked for.
        first = rng.choice(("mulf", "mulf", "divf", "addf"))
        second = rng.choice(("addf", "subf", "mulf", "minimumf", "maximumf"))
        for name in (first, second):
            value = code.op(f"arith.{name}", value, self.operand(type))
        return self.tame(value)

    def selection(self) -> Value:
        type = self.rng.choice(self.types)
        return self.code.op(
            "arith.select", self.condition(), self.pick(type), self.operand(type)
        )

    def vector(self, element: str, size: int) -> Value:
        type = f"vector<{size}x{element}>"
        if self.rng.random() < 0.3:
            return self.code.cast("vector.broadcast", self.pick(element), type)
        parts = names([self.operand(element) for _ in range(size)])
        return self.code.define(type, f"vector.from_elements {parts} : {type}")

    def extract(self, vector: Value, element: str, size: int) -> Value:
        at = self.below(size)
        return self.code.define(
            element, f"vector.extract {vector}[{at}] : {element} from {vector.type}"
        )

    def vector_op(self) -> Value:
        rng, code = self.rng, self.code
        element = rng.choice([type for type in self.types if type != "index"])
        size = rng.choice((2, 3, 4, 8))
        left, right = self.vector(element, size), self.vector(element, size)
        name = rng.choice(("addf", "mulf") if element in FLOATS else TOTAL_OPS)
        result = code.op(f"arith.{name}", left, right)
        order = [rng.randrange(2 * size) for _ in range(size)]
        type = result.type
        result = code.define(
            type, f"vector.shuffle {result}, {left} {order} : {type}, {type}"
        )
        if element in FLOATS:
            return self.tame(self.extract(result, element, size))
        kind = rng.choice(("add", "xor", "maxsi", "minui"))
        return code.define(
            element, f"vector.reduction <{kind}>, {result} : {type} into {element}"
        )

    def body(self, type: str, *arguments: Value) -> Value:
        """Fills a region, and returns a value that depends on all of it."""
        start = len(self.pool)
        with self.region(*arguments):
            self.grow(self.rng.randint(1, 2))
            if self.rng.random() < 0.3:
                return self.convert(self.pool[-1], type)
            return self.convert(self.digest(self.pool[start:]), type)

    def branch(self) -> Value:
        code, type = self.code, self.rng.choice(self.types)
        result = code.define(type, f"scf.if {self.condition()} -> {type} {{")
        code.emit(f"scf.yield {self.body(type)} : {type}\n}} else {{")
        code.emit(f"scf.yield {self.body(type)} : {type}\n}}")
        return result

    def counted_loop(self) -> Value:
        rng, code = self.rng, self.code
        type = rng.choice(self.types)
        step, carried = code.fresh("index"), code.fresh(type)
        carry = f"iter_args({carried} = {self.pick(type)}) -> {type} {{"
        first = rng.choice((0, 0, rng.choice(EDGES) - rng.randint(0, 4)))
        stride = rng.choice((1, 1, 3, 2**30))
        dialect = rng.choice(("affine", "scf", "scf"))
        if dialect == "affine":
            bounds = f"{first} to {first + rng.randint(0, 4) * stride} step {stride}"
        else:
            low = code.by_constant("arith.addi", self.below(3), first)
            span = code.by_constant("arith.muli", self.below(5), stride)
            high = code.op("arith.addi", low, span)
            bounds = f"{low} to {high} step {code.constant(stride)}"
        result = code.define(type, f"{dialect}.for {step} = {bounds} {carry}")
        code.emit(f"{dialect}.yield {self.body(type, step, carried)} : {type}\n}}")
        return result

    def while_loop(self) -> Value:
        """Counts an index down by shifts, so its high bits set the trip count."""
        code = self.code
        left, total = code.fresh("index"), code.fresh("i64")
        result, pair = code.fresh("i64"), "index, i64"
        starts = f"{left} = {self.pick('index')}, {total} = {self.pick('i64')}"
        code.emit(f"{code.fresh('index')}, {result} = scf.while ({starts})")
        code.emit(f": ({pair}) -> ({pair}) {{")
        more = code.compare("ne", left, code.constant(0))
        code.emit(f"scf.condition({more}) {left}, {total} : {pair}\n}} do {{")
        code.emit(f"^bb0({left}: index, {total}: i64):")
        following = self.body("i64", left, total)
        rest = code.by_constant("arith.shrui", left, 16)
        code.emit(f"scf.yield {rest}, {following} : {pair}\n}}")
        return result
