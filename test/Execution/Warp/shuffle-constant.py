# Every mode, width and constant lane operand. Each AMD chip picks its own
# instructions for these, and other ones when lanes may be inactive.
# CHIPS: sm_90 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201 gfx1250 gfx1030:wave64 gfx1100:wave64 gfx1201:wave64

import random

from program import CHIP, Program
from shuffle_cases import THREADS, check, model, operands_for, random_values
from warp_model import MODES, WIDTHS, members, random_mask

rng = random.Random(1)
program = Program()
values = random_values(rng)


def cases(mode, width):
    """Three chips run all. The others skip operands that act like a smaller one."""
    if CHIP in ("sm_90", "gfx942", "gfx1100"):
        return operands_for(width)
    return range(max(width, 32) if mode == "xor" else min(width + 1, max(width, 32)))


def check_all(k, mode, width, mask, present):
    value = k.input(values, "i32")
    for b in cases(mode, width):
        check(
            k,
            f"{mode} {value}, {k.constant(b)} {mask} width({k.constant(width)})",
            model(mode, values, [b] * THREADS, width, present),
        )


for mode in MODES:
    for width in WIDTHS:
        k = program.kernel(f"{mode} width {width}")
        check_all(k, mode, width, "", range(THREADS))

        type = f"i{max(width, 32)}"
        mask = random_mask(rng, type)
        present = members(mask, type)
        k = program.kernel(f"{mode} width {width} mask {mask:#x}")
        with k.only(present):
            check_all(
                k, mode, width, f"mask({k.constant(mask, type)} : {type})", present
            )

program.print()
