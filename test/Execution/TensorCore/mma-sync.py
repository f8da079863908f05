# Each block's warp makes a 16 x 8 tile of A * B, with ldmatrix from shared memory.
# CHIPS: sm_80 sm_90
# GPUS: sm_80 sm_90 sm_100 sm_120
# GPU-ONLY: nvgpu.
from matrices import Matrix, Program, affine, launch, shared_array

program = Program()


def stage(name, matrix, shared):
    height, width = matrix.shape
    return f"""%{name}_shared = memref.get_global @{name}_{len(program.labels)} : {shared}
%{name}_size = arith.constant {height * width} : index
scf.for %i = %thread to %{name}_size step %c32 {{
  %r = {affine(f"i floordiv {width}", i="%i")}
  %c = {affine(f"i mod {width}", i="%i")}
  %value = memref.load %{name}[%r, %c] : {matrix.type}
  memref.store %value, %{name}_shared[%r, %c] : {shared}
}}"""


def multiply(source, result, k, transpose_b):
    """ldmatrix transposes only 16-bit elements, so other types store B by column."""
    a, b = Matrix.random(source, 32, 2 * k), Matrix.random(source, 2 * k, 24)
    expected = a.times(b, result)
    b = b if transpose_b else b.transposed()
    number = len(program.labels)
    a_shared = shared_array(f"a_{number}", f"32x{2 * k}x{source}")
    b_shared = shared_array(f"b_{number}", f"{b.shape[0]}x{b.shape[1]}x{source}")
    # A register holds an eighth of k, and a row of one of ldmatrix's tiles half of it.
    left, right = f"vector<4x{k // 8}x{source}>", f"vector<2x{k // 8}x{source}>"
    total, pair = f"vector<2x2x{result}>", f"vector<2x{result}>"
    b_row, b_column = f"s * {k} + t mod 16", "b * 8"
    if not transpose_b:
        b_row, b_column = "b * 8 + t mod 8", f"s * {k} + t floordiv 8 mod 2 * {k // 2}"
    body = f"""{stage("a", a, a_shared)}
{stage("b", b, b_shared)}
gpu.barrier
%zero = arith.constant dense<{expected.literal(0)}> : {total}
%product = scf.for %step = %c0 to %c2 step %c1 iter_args(%so_far = %zero) -> {total} {{
  %a_row = {affine("b * 16 + t mod 16", b="%bx", t="%thread")}
  %a_column = {affine(f"s * {k} + t floordiv 16 * {k // 2}", s="%step", t="%thread")}
  %b_row = {affine(b_row, b="%by", s="%step", t="%thread")}
  %b_column = {affine(b_column, b="%by", s="%step", t="%thread")}
  %left = nvgpu.ldmatrix %a_shared[%a_row, %a_column]
      {{numTiles = 4 : i32, transpose = false}} : {a_shared} -> {left}
  %right = nvgpu.ldmatrix %b_shared[%b_row, %b_column]
      {{numTiles = 2 : i32, transpose = {str(transpose_b).lower()}}} : {b_shared} -> {right}
  %more = nvgpu.mma.sync(%left, %right, %so_far)
      {{mmaShape = [16, 8, {k}]{", tf32Enabled" * (source == "f32")}}}
      : ({left}, {right}, {total}) -> {total}
  scf.yield %more : {total}
}}
%upper_row = {affine("b * 16 + t floordiv 4", b="%bx", t="%thread")}
%lower_row = arith.addi %upper_row, %c8 : index
%column = {affine("b * 8 + t mod 4 * 2", b="%by", t="%thread")}
%upper = vector.extract %product[0] : {pair} from {total}
%lower = vector.extract %product[1] : {pair} from {total}
vector.store %upper, %out[%upper_row, %column] : {expected.type}, {pair}
vector.store %lower, %out[%lower_row, %column] : {expected.type}, {pair}"""
    label = f"16x8x{k} {source} to {result}"
    program.case(label, launch(body, blocks=(2, 3)), expected, a=a, b=b)


multiply("f16", "f32", 16, transpose_b=True)
multiply("f16", "f16", 16, transpose_b=False)
multiply("f32", "f32", 8, transpose_b=False)
multiply("i8", "i32", 32, transpose_b=False)
program.print()
