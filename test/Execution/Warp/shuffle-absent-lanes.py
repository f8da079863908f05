# A full mask does not wait for lanes that have exited or are past the block's end.
# CHIPS: sm_90 gfx942 gfx950 gfx1100 gfx1100:wave64 gfx1250

import random

from program import Program
from shuffle_cases import THREADS, check, model, random_values
from warp_model import MODES, members, random_mask

rng = random.Random(4)
program = Program()
values = random_values(rng)

for label, threads, present in (
    ("block of 45", 45, set(range(45))),
    ("exited lanes", THREADS, members(random_mask(rng, "i64"), "i64") - {0, 32}),
):
    k = program.kernel(label, block=threads)
    if threads == THREADS:
        k.keep(present)
    value = k.input(values, "i32")
    for mode in MODES:
        for b, width in ((1, 4), (1, 32), (2, 16), (8, 32), (16, 32), (21, 32)):
            check(
                k,
                f"{mode} {value}, {k.constant(b)} width({k.constant(width)})",
                model(mode, values, [b] * THREADS, width, present)[:threads],
            )

program.print()
