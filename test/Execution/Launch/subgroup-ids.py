# Threads fill warps with x varying fastest, and the last warp may be partial.
# CHIPS: sm_90 gfx942 gfx1100 gfx1100:wave64 gfx1201 gfx1250

from program import WAVE, Program

program = Program()
for block in ((1, 1, 1), (128, 1, 1), (7, 5, 3), (16, 16, 4)):
    k = program.kernel(f"block {block}", block=block)
    threads = range(k.threads)
    for op, results in (
        ("gpu.lane_id", [t % WAVE for t in threads]),
        ("gpu.subgroup_id : index", [t // WAVE for t in threads]),
        ("gpu.subgroup_size : index", [WAVE] * k.threads),
        ("gpu.num_subgroups : index", [threads[-1] // WAVE + 1] * k.threads),
    ):
        k.expect(k.op(op), "index", results, op)
program.print()
