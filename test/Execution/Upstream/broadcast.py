# A subgroup takes the value of a chosen lane, or of the first one that is active.
# CHIPS: sm_90 gfx942 gfx1100
from program import WAVE, Program

THREADS = 128
program = Program()
for type in ("i8", "f16", "i32", "f64"):
    k = program.kernel(type, block=THREADS)
    value = k.input(range(THREADS), type)
    lane = k.input([WAVE - 3] * THREADS, "i32")
    chosen = k.op(f"gpu.subgroup_broadcast {value}, specific_lane {lane} : {type}")
    k.expect(chosen, type, [t - t % WAVE + WAVE - 3 for t in range(THREADS)], "chosen")
    active = [t for t in range(THREADS) if t % WAVE >= 5 and t % 2]
    firsts = [t - t % WAVE + 5 if t in active else None for t in range(THREADS)]
    with k.only(active):
        first = k.op(f"gpu.subgroup_broadcast {value}, first_active_lane : {type}")
        k.expect(first, type, firsts, "first")
program.print()
