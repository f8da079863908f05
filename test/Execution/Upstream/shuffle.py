# Upstream's width means "the first N lanes", and only those need to be active.
# CHIPS: sm_90 gfx942 gfx1100 gfx1100:wave64

from program import WAVE, Program
from warp_model import MODES

program = Program()


def check(k, mode, offset, width, operand):
    lanes = range(k.threads)
    values = [100 + lane for lane in lanes]
    text = f"{mode} {k.input(values, 'i32')}, {operand(offset)}, {operand(width)}"
    result, valid = k.op2(f"gpu.shuffle {text} : i32")
    sources = [
        {"idx": offset, "up": t - offset, "down": t + offset, "xor": t ^ offset}[mode]
        for t in lanes
    ]
    flags = [t < width and 0 <= source < width for t, source in enumerate(sources)]
    note = f"{mode} {offset}"
    k.expect(valid, "i1", flags, note)
    k.expect(result, "i32", [100 + s if f else None for s, f in zip(sources, flags)])


for width in (1, 7, 16, 24, 32) + (48, 64) * (WAVE == 64):
    for threads in sorted({width, max(width, 32)}):
        for is_constant in (True, False):
            label = f"width {width}, {threads} threads, constant: {is_constant}"
            k = program.kernel(label, block=threads)

            def at_run_time(value, k=k):
                return k.input([value] * k.threads, "i32")

            for mode in MODES:
                for offset in sorted({min(1, width - 1), width * 2 // 3}):
                    operand = k.constant if is_constant else at_run_time
                    check(k, mode, offset, width, operand)

program.print()
