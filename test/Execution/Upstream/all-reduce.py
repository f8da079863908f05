# Reductions over a block: every kind, a region, awkward sizes, and back to back.

import random

from program import Program
from warp_model import kinds_for, random_operands, reduce_tree

rng = random.Random(10)
program = Program()

for type in ("i32", "f64"):
    k = program.kernel(f"kinds of {type}", block=100)
    for kind in kinds_for(type):
        values = random_operands(rng, kind, type, k.threads)
        if type == "f64":
            # Upstream promises no order, so these give exact results in any.
            values = [rng.choice((-2.0, 0.5, 1.0, 4.0)) for _ in values]
        operand = k.input(values, type)
        total = k.op(
            f"gpu.all_reduce {kind} {operand} uniform {{}} : ({type}) -> {type}"
        )
        k.expect(total, type, [reduce_tree(kind, type, values)] * k.threads, kind)

for block in (1, 31, 33, 65, (7, 5, 3), 1000, 1024):
    k = program.kernel(f"block {block}", block=block, blocks=2)
    values = [rng.randrange(2**40) for _ in range(2 * k.threads)]
    total = k.op(f"""gpu.all_reduce {k.input(values, "i64", by="%global")} uniform {{
    ^bb0(%a: i64, %b: i64):
      %sum = arith.addi %a, %b : i64
      "gpu.yield"(%sum) : (i64) -> ()
    }} : (i64) -> i64""")
    sums = [sum(values[: k.threads]), sum(values[k.threads :])]
    k.expect(total, "i64", [s for s in sums for _ in range(k.threads)])

k = program.kernel("in a loop", block=200)
values = [rng.getrandbits(32) for _ in range(k.threads)]
first = k.input(values, "i32")
last = k.op(f"""scf.for %i = {k.constant(0)} to {k.constant(10)} step {k.constant(1)}
    iter_args(%mine = {first}) -> i32 : i32 {{
  %total = gpu.all_reduce add %mine uniform {{}} : (i32) -> i32
  %next = arith.xori %mine, %total : i32
  scf.yield %next : i32
}}""")
for _ in range(10):
    values = [value ^ sum(values) % 2**32 for value in values]
k.expect(last, "i32", values)

program.print()
