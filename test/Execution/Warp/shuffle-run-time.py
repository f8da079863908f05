# Every mode, width and lane operand, with each mix of operands known only at
# run time. Each block of the grid takes one case.
# CHIPS: sm_90 gfx942 gfx1100 gfx1030:wave64 gfx1100:wave64 gfx1201:wave64

import random

from program import WAVE, Program, bit_width
from shuffle_cases import THREADS, check, model, operands_for, random_values
from warp_model import MODES, WIDTHS, members, random_mask

rng = random.Random(2)
program = Program()
values = random_values(rng)


def add_kernel(mode, cases, mask_type=None, constant=""):
    """A case is a lane operand and a width; None gives each lane its own operand."""
    label = f"{mode} from {cases[0]}, mask {mask_type}, constant {constant or None}"
    k = program.kernel(label, blocks=len(cases))
    own = [rng.randrange(-100, 100) for _ in range(THREADS)]
    masks = [random_mask(rng, mask_type) if mask_type else -1 for _ in cases]
    results = []
    for (b, width), mask in zip(cases, masks):
        operands = own if b is None else [b] * THREADS
        results += model(
            mode, values, operands, width, members(mask, mask_type or "i32")
        )

    lanes, widths = zip(*cases)
    if lanes[0] is None:
        lane = k.input(own, "i32")
    elif "lane" in constant:
        lane = k.constant(lanes[0])
    else:
        lane = k.input(lanes, "i32", by="%block")
    if "width" in constant:
        width = k.constant(widths[0])
    else:
        width = k.input(widths, "i32", by="%block")
    operation = f"{mode} {k.input(values, 'i32')}, {lane} width({width})"
    if not mask_type:
        check(k, operation, results)
        return
    mask = k.input(masks, mask_type, by="%block")
    bit = k.input([1 << t % bit_width(mask_type) for t in range(THREADS)], mask_type)
    mine = k.op(f"arith.andi {mask}, {bit} : {mask_type}")
    with k.when(k.op(f"arith.cmpi eq, {mine}, {bit} : {mask_type}")):
        check(k, f"{operation} mask({mask} : {mask_type})", results)


for mode in MODES:
    for mask_type in [None, "i32"] + ["i64"] * (WAVE == 64):
        add_kernel(mode, [(b, w) for w in WIDTHS for b in operands_for(w)], mask_type)
        add_kernel(mode, [(None, w) for w in WIDTHS], mask_type)
    for mask_type in (None, f"i{WAVE}"):
        for w in WIDTHS:
            add_kernel(mode, [(b, w) for b in operands_for(w)], mask_type, "width")
        for b in (1, 37, -3):
            add_kernel(mode, [(b, w) for w in WIDTHS], mask_type, "lane")
    for b, w in ((1, 16), (3, 4), (16, 32), (9, WAVE)):
        add_kernel(mode, [(b, w)] * 4, f"i{WAVE}", "lane and width")

program.print()
