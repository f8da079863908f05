# Each block's warpgroup makes a 64 x 64 tile of A * B from swizzled bulk copies.
# CHIPS: sm_90a
# GPUS: sm_90a
# GPU-ONLY: nvgpu.
from matrices import Matrix, Program, launch, shared_array
from tensor_maps import BARRIER, PREPARE, describe, map_type

SUMS = "!nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>"
VIEW = "memref<64x64xf32, strided<[64, 1], offset: ?>>"
program = Program()


def multiply(element):
    a, b = Matrix.random(element, 128, 128), Matrix.random(element, 128, 64)
    expected = a.times(b, "f32")
    tile = shared_array(f"a_{element}", f"64x64x{element}", alignment=1024)
    shared_array(f"b_{element}", f"64x64x{element}", alignment=1024)
    map = map_type(tile, "swizzle_128b")
    operand = f"!nvgpu.warpgroup.descriptor<tensor = {tile}>"
    body = f"""%a_tile = memref.get_global @a_{element} : {tile}
%b_tile = memref.get_global @b_{element} : {tile}
%row = arith.muli %bx, %c64 : index
%bytes = arith.constant {2 * 64 * 64 * 2} : index
{PREPARE}
%zero = nvgpu.warpgroup.mma.init.accumulator -> {SUMS}
%product = scf.for %depth = %c0 to %c128 step %c64 iter_args(%so_far = %zero) -> {SUMS} {{
  nvgpu.mbarrier.arrive.expect_tx %barrier[%c0], %bytes, predicate = %leads : {BARRIER}
  nvgpu.tma.async.load %a_map[%depth, %row], %barrier[%c0] to %a_tile, predicate = %leads
      : {map}, {BARRIER} -> {tile}
  nvgpu.tma.async.load %b_map[%c0, %depth], %barrier[%c0] to %b_tile, predicate = %leads
      : {map}, {BARRIER} -> {tile}
  %parity = arith.cmpi eq, %depth, %c64 : index
  nvgpu.mbarrier.try_wait.parity %barrier[%c0], %parity, %ticks : {BARRIER}
  %left = nvgpu.warpgroup.generate.descriptor %a_tile, %a_map : {tile}, {map} -> {operand}
  %right = nvgpu.warpgroup.generate.descriptor %b_tile, %b_map : {tile}, {map} -> {operand}
  %more = nvgpu.warpgroup.mma %left, %right, %so_far {{transposeB, waitGroup = 0}}
      : {operand}, {operand}, {SUMS} -> {SUMS}
  gpu.barrier
  scf.yield %more : {SUMS}
}}
%band = memref.subview %out[%row, 0] [64, 64] [1, 1] : {expected.type} to {VIEW}
nvgpu.warpgroup.mma.store %product, %band : {SUMS} to {VIEW}"""
    code = f"""{describe("a", a.type, element, (64, 64), map)}
{describe("b", b.type, element, (64, 64), map)}
{launch(body, 128, (2, 1))}"""
    program.case(f"{element} to f32", code, expected, a=a, b=b)


multiply("f16")
multiply("bf16")
program.print()
