# Every kind and width of vote, among all lanes or only some.
# CHIPS: sm_90 gfx942 gfx1100 gfx1100:wave64

import random

from program import WAVE, Program
from warp_model import WIDTHS, members, random_mask, segment

rng = random.Random(5)
program = Program()
THREADS = 64
# One block each, from never true to always true.
DENSITIES = (0, 0.05, 0.5, 0.95, 1)


def model(kind, votes, thread, width, present):
    if thread not in present:
        return None
    cast = {s % width: votes[s] for s in segment(thread, width) if s in present}
    if kind == "ballot":
        return sum(vote << lane for lane, vote in cast.items())
    return {"any": any, "all": all}[kind](cast.values())


def check_all(k, mask, present):
    blocks = [[rng.random() < d for _ in range(k.threads)] for d in DENSITIES]
    vote = k.input([v for votes in blocks for v in votes], "i1", by="%global")
    for width in WIDTHS:
        forms = [("any", "i1"), ("all", "i1"), ("ballot", "i64")]
        forms += [("ballot", "i32")] * (width <= 32)
        for operand in (k.constant(width), k.input([width] * THREADS, "i32")):
            for kind, type in forms:
                text = f"kl.vote {kind} {vote} {mask} width({operand}) : {type}"
                results = [
                    model(kind, votes, thread, width, present)
                    for votes in blocks
                    for thread in range(k.threads)
                ]
                k.expect(k.op(text), type, results, text)


def kernel(label, threads=THREADS):
    return program.kernel(label, block=threads, blocks=len(DENSITIES))


check_all(kernel("all lanes"), "", range(THREADS))
check_all(kernel("block of 45", 45), "", range(45))

k = kernel("exited lanes")
present = members(random_mask(rng, "i64"), "i64")
k.keep(present)
check_all(k, "", present)

mask = random_mask(rng, "i32")
k = kernel("constant mask")
with k.only(members(mask, "i32")):
    check_all(k, f"mask({k.constant(mask)} : i32)", members(mask, "i32"))

type = f"i{WAVE}"
mask = random_mask(rng, type)
k = kernel("run-time masks in opposite branches")
for side in (mask, ~mask):
    with k.only(members(side, type)):
        operand = k.input([side] * THREADS, type)
        check_all(k, f"mask({operand} : {type})", members(side, type))

program.print()
