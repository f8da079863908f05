# Each warp makes one tile of (A * B + C) + C from upstream's opaque fragments.
# CHIPS: sm_80 sm_90
# GPUS: sm_80 sm_90 sm_100 sm_120
# GPU-ONLY: gpu.subgroup_mma
from matrices import UNWRITTEN, Matrix, Program, affine, launch

program = Program()


def multiply(source, result, m, n, k, transposed=False):
    a, b = Matrix.random(source, 2 * m, 4 * k), Matrix.random(source, 4 * k, 4 * n)
    c = Matrix.random(result, 2 * m, 4 * n)
    product = a.times(b, result)
    # Upstream has no elementwise integer or f64 ops on NVIDIA.
    adds_again = result in ("f16", "f32")
    expected = Matrix.of(
        result, *c.shape, lambda i, j: product[i, j] + c[i, j] * (1 + adds_again)
    )
    if transposed:
        a, b = a.transposed(), b.transposed()
    fragment = source.replace("i8", "si8")
    a_tile = f'!gpu.mma_matrix<{m}x{k}x{fragment}, "AOp">'
    b_tile = f'!gpu.mma_matrix<{k}x{n}x{fragment}, "BOp">'
    c_tile = f'!gpu.mma_matrix<{m}x{n}x{result}, "COp">'

    def load(name, matrix, at, tile, transpose=False):
        at = ", ".join(at[::-1] if transpose else at)
        layout = (
            f"leadDimension = {matrix.shape[1]} : index" + ", transpose" * transpose
        )
        return f"gpu.subgroup_mma_load_matrix {name}[{at}] {{{layout}}} : {matrix.type} -> {tile}"

    again = f"""%sum = gpu.subgroup_mma_elementwise addf %product, %initial
    : ({c_tile}, {c_tile}) -> {c_tile}"""
    body = f"""%row = {affine(f"b * {m}", b="%bx")}
%column = {affine(f"t floordiv 32 * {n}", t="%thread")}
%initial = {load("%addend", c, ["%row", "%column"], c_tile)}
%product = scf.for %step = %c0 to %c4 step %c1 iter_args(%so_far = %initial) -> {c_tile} {{
  %depth = {affine(f"s * {k}", s="%step")}
  %left = {load("%a", a, ["%row", "%depth"], a_tile, transposed)}
  %right = {load("%b", b, ["%depth", "%column"], b_tile, transposed)}
  %more = gpu.subgroup_mma_compute %left, %right, %so_far
      {"{a_transpose, b_transpose}" * transposed} : {a_tile}, {b_tile} -> {c_tile}
  scf.yield %more : {c_tile}
}}
{again * adds_again}
gpu.subgroup_mma_store_matrix {"%sum" if adds_again else "%product"}, %out[%row, %column]
    {{leadDimension = {4 * n} : index}} : {c_tile}, {c.type}"""
    label = f"{m}x{n}x{k} {source} to {result}" + " transposed" * transposed
    program.case(label, launch(body, 128, (2, 1)), expected, a=a, b=b, addend=c)


multiply("f16", "f32", 16, 16, 16)
multiply("f16", "f32", 16, 16, 16, transposed=True)
multiply("f16", "f16", 32, 8, 16)
multiply("i8", "i32", 16, 16, 16)
multiply("f64", "f64", 8, 8, 4)

TILE = '!gpu.mma_matrix<16x16xf32, "COp">'
FILL = f"""%five = arith.constant 5.0 : f32
%tile = gpu.subgroup_mma_constant_matrix %five : {TILE}
gpu.subgroup_mma_store_matrix %tile, %out[%c0, %c16] {{leadDimension = 32 : index}}
    : {TILE}, memref<16x32xf32>"""
right_half = Matrix.of("f32", 16, 32, lambda r, c: 5 if c >= 16 else UNWRITTEN)
program.case("constant", launch(FILL), right_half)
program.print()
