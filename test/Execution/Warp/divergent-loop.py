# Lanes leave a loop one by one. Those that stay vote on the next mask and reduce.

import random

from program import Program
from warp_model import segment

rng = random.Random(8)
program = Program()
THREADS = 96
trips = [rng.randrange(6) for _ in range(THREADS)]
values = [rng.randrange(1000) for _ in range(THREADS)]

k = program.kernel("loop", block=THREADS)
count, value = k.input(trips, "i32"), k.input(values, "i32")
zero, one = k.constant(0), k.constant(1)
k.emit(f"""
%enters = arith.cmpi sgt, {count}, {zero} : i32
%first = kl.vote ballot %enters : i32
%last:2 = scf.for %i = {zero} to {count} step {one}
    iter_args(%mask = %first, %sum = {zero}) -> (i32, i32) : i32 {{
  %offer = arith.addi {value}, %i : i32
  %total = kl.warp_reduce add %offer mask(%mask : i32) : i32
  %next_sum = arith.addi %sum, %total : i32
  %next = arith.addi %i, {one} : i32
  %stays = arith.cmpi slt, %next, {count} : i32
  %next_mask = kl.vote ballot %stays mask(%mask : i32) : i32
  scf.yield %next_mask, %next_sum : i32, i32
}}""")
sums = [
    sum(values[s] + i for i in range(trips[t]) for s in segment(t, 32) if trips[s] > i)
    for t in range(THREADS)
]
k.expect("%last#1", "i32", sums, "in the loop")
top = k.op("kl.warp_reduce maxsi %last#1 : i32")
tops = [max(sums[s] for s in segment(t, 32)) for t in range(THREADS)]
k.expect(top, "i32", tops, "once all lanes have left it")
program.print()
