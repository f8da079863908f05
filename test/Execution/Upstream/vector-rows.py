# A vector's outer dims are indexed by values that differ from thread to thread.
from program import Program

TYPE = "vector<3x2x2xi32>"
CUBE = [[[100 * p + 10 * r + c for c in range(2)] for r in range(2)] for p in range(3)]
PLANES, ROWS = [t // 2 for t in range(6)], [t % 2 for t in range(6)]

program = Program()
k = program.kernel("extract and insert", block=6)
cube = k.op(f"arith.constant dense<{CUBE}> : {TYPE}")
plane, row = k.input(PLANES, "index"), k.input(ROWS, "index")

element = k.op(f"vector.extract {cube}[{plane}, {row}, {row}] : i32 from {TYPE}")
k.expect(element, "i32", [CUBE[p][r][r] for p, r in zip(PLANES, ROWS)], "element")
square = k.op(f"vector.extract {cube}[{plane}] : vector<2x2xi32> from {TYPE}")
corner = k.op(f"vector.extract {square}[1, 0] : i32 from vector<2x2xi32>")
k.expect(corner, "i32", [CUBE[p][1][0] for p in PLANES], "plane")

pair = k.op("arith.constant dense<[-1, -2]> : vector<2xi32>")
changed = k.op(
    f"vector.insert {pair}, {cube}[{plane}, {row}] : vector<2xi32> into {TYPE}"
)
for p, r in zip(PLANES, ROWS):
    element = k.op(f"vector.extract {changed}[{p}, {r}, 1] : i32 from {TYPE}")
    results = [-2 if t == 2 * p + r else CUBE[p][r][1] for t in range(6)]
    k.expect(element, "i32", results, f"row {p}, {r} after the insertion")
program.print()
