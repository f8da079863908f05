# A full mask does not wait for lanes that have exited or are past the block's end.
# CHIPS: sm_90 gfx942 gfx950 gfx1100 gfx1100:wave64 gfx1250

import random

from program import Program
from shuffle_cases import THREADS, check, model, random_values
from warp_model import MODES, members, random_mask, shuffle_source

CASES = ((1, 4), (1, 32), (2, 16), (8, 32), (16, 32), (21, 32))

rng = random.Random(4)
program = Program()
values = random_values(rng)

k = program.kernel("block of 45", block=45)
value = k.input(values, "i32")
for mode in MODES:
    for b, width in CASES:
        check(
            k,
            f"{mode} {value}, {k.constant(b)} width({k.constant(width)})",
            model(mode, values, [b] * THREADS, width, set(range(45)))[:45],
        )

present = members(random_mask(rng, "i64"), "i64") - {0, 32}


def spare_exited(mode, thread, b, width):
    """The checks report a read of an exited lane, so its reader reads itself."""
    if shuffle_source(mode, thread, b, width)[0] in present:
        return b
    return thread % 32 if mode == "idx" else 0


k = program.kernel("exited lanes", block=THREADS)
k.keep(present)
value = k.input(values, "i32")
for mode in MODES:
    for b, width in CASES:
        operands = [spare_exited(mode, t, b, width) for t in range(THREADS)]
        check(
            k,
            f"{mode} {value}, {k.input(operands, 'i32')} width({k.constant(width)})",
            model(mode, values, operands, width, present),
        )

program.print()
