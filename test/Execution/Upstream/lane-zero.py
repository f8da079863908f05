# Lane 0 of each warp gathers its lanes' values, and its results go back to them.
from program import Program

THREADS = 128
program = Program()
k = program.kernel("two rounds in four warps", block=THREADS, blocks=2)
values = [t * t % 101 for t in range(THREADS)]
lane = k.op(f"arith.remui %thread, {k.constant(32, 'index')} : index")
value = k.input(values, "i32")

# The second round would overwrite what the first is still handing out.
for _ in range(2):
    pair = k.op(f"vector.from_elements {value}, {k.constant(1)} : vector<2xi32>")
    total, piece = k.op2(f"""gpu.warp_execute_on_lane_0({lane})[32]
    args({pair} : vector<2xi32>) -> (i32, vector<2xi32>) {{
^bb0(%all: vector<64xi32>):
  %sum = vector.reduction <add>, %all : vector<64xi32> into i32
  %reversed = vector.shuffle %all, %all {list(range(63, -1, -1))} : vector<64xi32>, vector<64xi32>
  gpu.yield %sum, %reversed : i32, vector<64xi32>
}}""")
    sums = [sum(values[t - t % 32 :][:32]) + 32 for t in range(THREADS)]
    values = [values[t ^ 31] for t in range(THREADS)]
    value = k.op(f"vector.extract {piece}[1] : i32 from vector<2xi32>")
    k.expect(total, "i32", sums * 2, "broadcast")
    k.expect(value, "i32", values * 2, "distributed")

k = program.kernel("rows, and a value from above", block=32)
value = k.input(range(100, 132), "i32")
row = k.op(f"""gpu.warp_execute_on_lane_0(%thread)[32] -> (vector<1x2xi32>) {{
  %grid = arith.constant dense<{[[r, 2 * r] for r in range(32)]}> : vector<32x2xi32>
  %base = vector.broadcast {value} : i32 to vector<32x2xi32>
  %sums = arith.addi %grid, %base : vector<32x2xi32>
  gpu.yield %sums : vector<32x2xi32>
}}""")
second = k.op(f"vector.extract {row}[0, 1] : i32 from vector<1x2xi32>")
k.expect(second, "i32", [100 + 2 * t for t in range(32)])
program.print()
