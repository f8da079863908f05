# Every bit of every kind of value arrives, however it is packed into words.

import math
import random

from program import Program, bit_width, is_float
from warp_model import shuffle_source

rng = random.Random(3)
program = Program()
THREADS = 64


def add_kernel(type, parts, build, split):
    """`build` makes a `type` from scalars of the types `parts`; `split` undoes it."""
    k = program.kernel(type)
    # Floats keep a clear exponent bit, as a NaN's bits need not survive.
    keep = [~(is_float(part) << max(bit_width(part) - 2, 0)) for part in parts]
    columns = [
        [rng.getrandbits(bit_width(part)) & bits for _ in range(THREADS)]
        for part, bits in zip(parts, keep)
    ]
    value = build(k, [k.input(c, part) for c, part in zip(columns, parts)])
    for mode, b, lane in (
        ("xor", 5, k.constant(5)),
        ("up", 3, k.input([3] * THREADS, "i32")),
    ):
        result, _ = k.op2(f"kl.shuffle {mode} {value}, {lane} : {type}")
        sources = [shuffle_source(mode, t, b, 32)[0] for t in range(THREADS)]
        for scalar, part, column in zip(split(k, result), parts, columns):
            k.expect(scalar, part, [column[source] for source in sources], mode)


def add_scalar(type):
    add_kernel(type, [type], lambda k, parts: parts[0], lambda k, value: [value])


def add_wide_integer(bits):
    type, high = f"i{bits}", f"i{bits - 64}"

    def build(k, parts):
        low = k.op(f"arith.extui {parts[0]} : i64 to {type}")
        top = k.op(f"arith.extui {parts[1]} : {high} to {type}")
        top = k.op(f"arith.shli {top}, {k.constant(64, type)} : {type}")
        return k.op(f"arith.ori {low}, {top} : {type}")

    def split(k, value):
        top = k.op(f"arith.shrui {value}, {k.constant(64, type)} : {type}")
        low = k.op(f"arith.trunci {value} : {type} to i64")
        return [low, k.op(f"arith.trunci {top} : {type} to {high}")]

    add_kernel(type, ["i64", high], build, split)


def add_pointer(type, address):
    add_kernel(
        type,
        [address],
        lambda k, parts: k.op(f"llvm.inttoptr {parts[0]} : {address} to {type}"),
        lambda k, value: [k.op(f"llvm.ptrtoint {value} : {type} to {address}")],
    )


def add_complex(part):
    type = f"complex<{part}>"
    add_kernel(
        type,
        [part, part],
        lambda k, parts: k.op(f"complex.create {', '.join(parts)} : {type}"),
        lambda k, value: [k.op(f"complex.{h} {value} : {type}") for h in ("re", "im")],
    )


def add_vector(part, *shape):
    type = f"vector<{'x'.join(map(str, shape))}x{part}>"
    positions = [[]]
    for size in shape:
        positions = [[*outer, i] for outer in positions for i in range(size)]
    add_kernel(
        type,
        [part] * math.prod(shape),
        lambda k, parts: k.op(f"vector.from_elements {', '.join(parts)} : {type}"),
        lambda k, value: [
            k.op(f"vector.extract {value}{at} : {part} from {type}") for at in positions
        ],
    )


for bits in (1, 3, 8, 16, 24, 32, 33, 48, 64):
    add_scalar(f"i{bits}")
for type in ("f16", "bf16", "f32", "f64", "index"):
    add_scalar(type)
for bits in (65, 96, 128):
    add_wide_integer(bits)
add_pointer("!llvm.ptr", "i64")
add_pointer("!llvm.ptr<1>", "i64")
add_pointer("!llvm.ptr<3>", "i32")
for part in ("f16", "f32", "f64"):
    add_complex(part)
for part, size in (("i1", 5), ("i4", 3), ("i8", 7), ("i16", 3), ("i24", 3), ("f16", 2)):
    add_vector(part, size)
for part, size in (("bf16", 5), ("f32", 1), ("f32", 4), ("f64", 3), ("index", 2)):
    add_vector(part, size)
add_vector("i8", 2, 3)
add_vector("f32", 2, 2)
add_vector("f16", 2, 1, 3)
program.print()
