# Every kind on every type. Float sums and products match the tree order to the bit.
# CHIPS: sm_75 sm_90 sm_100a gfx942 gfx1100

import random

from program import Program
from warp_model import kinds_for, random_operands, warp_reduce

rng = random.Random(6)
program = Program()
THREADS = 64
EVERYONE = range(THREADS)

for type in ("i1", "i8", "i16", "i32", "i64", "index", "f16", "bf16", "f32", "f64"):
    k = program.kernel(type)
    for kind in kinds_for(type):
        values = random_operands(rng, kind, type, THREADS)
        total = k.op(f"kl.warp_reduce {kind} {k.input(values, type)} : {type}")
        k.expect(total, type, warp_reduce(kind, type, values, 32, EVERYONE), kind)

for part, kind in (("i8", "add"), ("i32", "maxsi"), ("f16", "mul"), ("f32", "add")):
    type = f"vector<3x{part}>"
    k = program.kernel(type)
    columns = [random_operands(rng, kind, part, THREADS) for _ in range(3)]
    parts = ", ".join(k.input(column, part) for column in columns)
    value = k.op(f"vector.from_elements {parts} : {type}")
    total = k.op(f"kl.warp_reduce {kind} {value} : {type}")
    for i, column in enumerate(columns):
        scalar = k.op(f"vector.extract {total}[{i}] : {part} from {type}")
        k.expect(scalar, part, warp_reduce(kind, part, column, 32, EVERYONE), kind)

k = program.kernel("NaN and signed zero")
numbers = k.input(
    [float("nan") if t % 32 == 9 else t % 32 + 1.0 for t in EVERYONE], "f32"
)
zeros = k.input([-0.0 if t % 3 else 0.0 for t in EVERYONE], "f32")
for kind, value, result in (
    ("minnumf", numbers, 1.0),
    ("maxnumf", numbers, 32.0),
    ("minimumf", zeros, -0.0),
    ("maximumf", zeros, 0.0),
):
    total = k.op(f"kl.warp_reduce {kind} {value} : f32")
    k.expect(total, "f32", [result] * THREADS, kind)
for kind in ("minimumf", "maximumf"):
    total = k.op(f"kl.warp_reduce {kind} {numbers} : f32")
    is_nan = k.op(f"arith.cmpf uno, {total}, {total} : f32")
    k.expect(is_nan, "i1", [True] * THREADS, kind)

program.print()
