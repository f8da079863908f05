# Lanes whose source has exited do not disturb the others.
# CHIPS: sm_90 gfx942 gfx950 gfx1100 gfx1100:wave64 gfx1250
# UNCHECKED-ONLY: reading an exited lane is nearly always a mistake

import random

from program import Program
from shuffle_cases import THREADS, check, model, random_values
from warp_model import MODES, members, random_mask

rng = random.Random(4)
program = Program()
values = random_values(rng)
present = members(random_mask(rng, "i64"), "i64") - {0, 32}

k = program.kernel("exited lanes", block=THREADS)
k.keep(present)
value = k.input(values, "i32")
for mode in MODES:
    for b, width in ((1, 4), (1, 32), (2, 16), (8, 32), (16, 32), (21, 32)):
        check(
            k,
            f"{mode} {value}, {k.constant(b)} width({k.constant(width)})",
            model(mode, values, [b] * THREADS, width, present),
        )

program.print()
