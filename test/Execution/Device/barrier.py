# A prefix sum over a block, which is wrong unless every barrier in its loop holds.
# CHIPS: sm_90 gfx942 gfx1100 gfx1201 gfx1250

import itertools
import random

from program import Program

rng = random.Random(12)
program = Program()
SHARED = "memref<1024xi32, #gpu.address_space<workgroup>>"
program.device_code.append(f'memref.global "private" @sums : {SHARED} = uninitialized')

for threads in (33, 200, 1024):
    k = program.kernel(f"block of {threads}", block=threads, blocks=3)
    blocks = [[rng.randrange(1000) for _ in range(threads)] for _ in range(3)]
    value = k.input([v for block in blocks for v in block], "i32", by="%global")
    zero, one, ten = (k.constant(n, "index") for n in (0, 1, 10))
    k.emit(f"""
%sums = memref.get_global @sums : {SHARED}
%total = scf.for %i = {zero} to {ten} step {one} iter_args(%sum = {value}) -> i32 {{
  memref.store %sum, %sums[%thread] : {SHARED}
  gpu.barrier
  %distance = arith.shli {one}, %i : index
  %has_left = arith.cmpi uge, %thread, %distance : index
  %next = scf.if %has_left -> i32 {{
    %left = arith.subi %thread, %distance : index
    %theirs = memref.load %sums[%left] : {SHARED}
    %joined = arith.addi %sum, %theirs : i32
    scf.yield %joined : i32
  }} else {{
    scf.yield %sum : i32
  }}
  gpu.barrier
  scf.yield %next : i32
}}""")
    k.expect("%total", "i32", [s for b in blocks for s in itertools.accumulate(b)])

program.print()
