# Every width, among all lanes or only some. Float sums match the tree order to the bit.
# CHIPS: sm_75 sm_90 gfx942 gfx950 gfx1100 gfx1030:wave64 gfx1100:wave64 gfx1250

import random

from program import WAVE, Program
from warp_model import WIDTHS, members, random_mask, random_operands, warp_reduce

rng = random.Random(7)
program = Program()
THREADS = 64


def check_all(k, mask, present):
    for kind, type in (("add", "f32"), ("add", "i32")):
        values = random_operands(rng, kind, type, k.threads)
        value = k.input(values, type)
        widths = [(w, k.constant(w)) for w in WIDTHS]
        widths += [(w, k.input([w] * k.threads, "i32")) for w in (1, 8, WAVE)]
        for width, operand in widths:
            text = f"kl.warp_reduce {kind} {value} {mask} width({operand}) : {type}"
            results = warp_reduce(kind, type, values, width, present)
            k.expect(k.op(text), type, results, text)


check_all(program.kernel("all lanes"), "", range(THREADS))
check_all(program.kernel("block of 5x3x7", block=(5, 3, 7)), "", range(105))

k = program.kernel("exited lanes")
present = members(rng.getrandbits(64), "i64") - {0, 16}
k.keep(present)
check_all(k, "", present)

mask = random_mask(rng, "i32") & ~0xF00
k = program.kernel("constant mask")
with k.only(members(mask, "i32")):
    check_all(k, f"mask({k.constant(mask)} : i32)", members(mask, "i32"))

type = f"i{WAVE}"
mask = random_mask(rng, type)
k = program.kernel("run-time masks in opposite branches")
for side in (mask, ~mask):
    with k.only(members(side, type)):
        operand = k.input([side] * THREADS, type)
        check_all(k, f"mask({operand} : {type})", members(side, type))

program.print()
