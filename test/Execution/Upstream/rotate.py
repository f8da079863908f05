# The first `width` lanes of each 32 rotate, and the others get a false flag.

from program import WAVE, Program
from warp_model import WIDTHS

program = Program()
LANES = range(WAVE)

for width in WIDTHS:
    k = program.kernel(f"width {width}", block=WAVE)
    value = k.input([t + 0.5 for t in LANES], "f64")
    for offset in sorted({0, 1 % width, width // 2, width - 1}):
        result, valid = k.op2(f"gpu.rotate {value}, {offset}, {width} : f64")
        results = [(t + offset) % width + 0.5 if t < width else None for t in LANES]
        k.expect(result, "f64", results, f"offset {offset}")
        k.expect(valid, "i1", [t % max(width, 32) < width for t in LANES])

program.print()
