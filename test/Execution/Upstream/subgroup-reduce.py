# Reductions over a subgroup's active lanes, whole or in strided clusters.
# CHIPS: sm_75 sm_90 gfx942 gfx1100 gfx1100:wave64

import random

from program import WAVE, Program
from warp_model import members, random_operands, reduce_tree, segment

rng = random.Random(11)
program = Program()
THREADS = 128


def check(k, kind, type, present, form="", size=WAVE, stride=1):
    values = random_operands(rng, kind, type, k.threads)
    text = f"gpu.subgroup_reduce {kind} {k.input(values, type)} {form}"
    total = k.op(f"{text} : ({type}) -> {type}")
    results = [None] * k.threads
    for t in present:
        cluster = segment(t, size * stride)[t % stride :: stride]
        results[t] = reduce_tree(
            kind, type, [values[s] for s in cluster if s in present]
        )
    k.expect(total, type, results, text)


for threads in (THREADS, 77):
    k = program.kernel(f"block of {threads}", block=threads)
    for kind, type in (("add", "i32"), ("minsi", "i8"), ("maxnumf", "f16")):
        check(k, kind, type, range(threads), "uniform")

k = program.kernel("clusters", block=THREADS)
for size, stride in ((1, 1), (4, 1), (32, 1), (2, 16), (4, 2), (8, 4), (WAVE // 2, 2)):
    form = f"cluster(size = {size}, stride = {stride})"
    check(k, "add", "i32", range(THREADS), form, size, stride)

k = program.kernel("opposite branches", block=THREADS)
mask = rng.getrandbits(64)
for present in (members(side, "i64", THREADS) for side in (mask, ~mask)):
    with k.only(present):
        check(k, "add", "i32", present)
        check(k, "xor", "i64", present)

program.print()
