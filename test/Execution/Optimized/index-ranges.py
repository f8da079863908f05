# Known sizes let 64-bit arithmetic shrink to 32 bits. Each case here lies just
# within that range, or just beyond it.

import operator

from program import Program, signed

THREADS = 64
WRAP = 2**64
EDGES = (0, 2**31 - THREADS, 2**31 - 7, 2**32 - 7, -7)
OPS = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "xori": operator.xor,
    "divui": operator.floordiv,
    "remui": operator.mod,
}

program = Program()

for edge in EDGES:
    k = program.kernel(f"from {edge}", THREADS)

    def index(value, k=k):
        return k.constant(value, "index")

    start = k.op(f"arith.addi %thread, {index(edge)} : index")
    starts = [(t + edge) % WRAP for t in range(THREADS)]
    small = k.op(f"arith.addi %thread, {index(3)} : index")
    for name, apply in OPS.items():
        result = k.op(f"arith.{name} {start}, {small} : index")
        results = [apply(s, t + 3) % WRAP for t, s in enumerate(starts)]
        # Only a division, a comparison or a loop takes up a narrowed result.
        rest = k.op(f"arith.remui {result}, {index(1000003)} : index")
        k.expect(rest, "index", [r % 1000003 for r in results], name)
        below = k.op(f"arith.cmpi slt, {result}, {small} : index")
        expected = [signed(r, 64) < t + 3 for t, r in enumerate(results)]
        k.expect(below, "i1", expected, f"{name}, compared")
    for name, apply in (("shli", operator.lshift), ("shrui", operator.rshift)):
        for distance in (1, 25, 26, 32):
            result = k.op(f"arith.{name} {start}, {index(distance)} : index")
            rest = k.op(f"arith.remui {result}, {small} : index")
            results = [apply(s, distance) % WRAP for s in starts]
            expected = [r % (t + 3) for t, r in enumerate(results)]
            k.expect(rest, "index", expected, f"{name} by {distance}")

# The counter's last step may go past 2^31 or 2^32, although the bound does not.
k = program.kernel("loops", THREADS)
for first, end, step in (
    (0, 5000, 64),
    (2**31 - 9000, 2**31 - 1, 100),
    (0, 2**31 - 1, 2**24 + 1),
    (0, 2**32 - 1, 2**25 + 1),
    (-4000, 4000, 67),
):
    zero, *bounds = (k.constant(n, "index") for n in (0, first, end, step))
    start = k.op(f"arith.addi %thread, {bounds[0]} : index")
    total = k.op(f"""scf.for %i = {start} to {bounds[1]} step {bounds[2]}
    iter_args(%old = {zero}) -> index {{
  %mixed = arith.xori %old, %i : index
  %new = arith.addi %mixed, %i : index
  scf.yield %new : index
}}""")
    totals = [0] * THREADS
    for t in range(THREADS):
        for i in range(first + t, end, step):
            totals[t] = (totals[t] ^ i) + i
    k.expect(total, "index", totals, f"{first} to {end}")

program.print()
