# Bulk copies of tiles, through descriptors that the host builds.
# CHIPS: sm_90
# GPUS: sm_90 sm_100 sm_120
# GPU-ONLY: nvgpu.
from matrices import UNWRITTEN, Matrix, Program, affine, launch, shared_array
from tensor_maps import BARRIER, FENCE, PREPARE, describe, map_type

BYTES = {"i8": 1, "f16": 2, "f32": 4}
program = Program()


def new_tile(element, swizzle="none"):
    """The name and type of an 8 x 32 shared array, and the type of a map onto it."""
    name = f"tile_{len(program.labels)}"
    type = shared_array(name, f"8x32x{element}")
    return name, type, map_type(type, swizzle)


def load(tile, element, source):
    """Fetches the block's tile. Coordinates go from the innermost dim outwards."""
    name, type, map = tile
    return f"""%tile = memref.get_global @{name} : {type}
%x = arith.muli %bx, %c32 : index
%y = arith.muli %by, %c8 : index
{PREPARE}
scf.if %leads {{
  %bytes = arith.constant {8 * 32 * BYTES[element]} : index
  nvgpu.tma.prefetch.descriptor {source} : {map}
  nvgpu.mbarrier.arrive.expect_tx %barrier[%c0], %bytes : {BARRIER}
  nvgpu.tma.async.load {source}[%x, %y], %barrier[%c0] to %tile : {map}, {BARRIER} -> {type}
}}
%even = arith.constant false
nvgpu.mbarrier.try_wait.parity %barrier[%c0], %even, %ticks : {BARRIER}"""


def store(tile, target):
    _, type, map = tile
    return f"""{FENCE}
gpu.barrier
scf.if %leads {{
  nvgpu.tma.async.store %tile to {target}[%x, %y] : {type} -> {map}
  nvvm.cp.async.bulk.commit.group
  nvvm.cp.async.bulk.wait_group 0
}}"""


def write_out(tile, out):
    return f"""scf.for %r = %c0 to %c8 step %c1 {{
  %value = memref.load %tile[%r, %thread] : {tile[1]}
  %row = arith.addi %y, %r : index
  %column = arith.addi %x, %thread : index
  memref.store %value, %out[%row, %column] : {out.type}
}}"""


def load_past_the_edges(element):
    source, tile = Matrix.random(element, 13, 48, limit=99), new_tile(element)
    expected = Matrix.of(
        element, 16, 64, lambda r, c: source[r, c] if r < 13 and c < 48 else 0
    )
    body = f"{load(tile, element, '%source_map')}\n{write_out(tile, expected)}"
    code = f"""{describe("source", source.type, element, (8, 32), tile[2])}
{launch(body, blocks=(2, 2))}"""
    program.case(f"load {element} past the edges", code, expected, source=source)


def load_swizzled():
    """Each row's 16-byte pieces trade places by the row's number."""
    source, tile = (
        Matrix.random("f32", 8, 32, limit=99),
        new_tile("f32", "swizzle_128b"),
    )
    expected = Matrix.of("f32", 8, 32, lambda r, c: source[r, c ^ 4 * r])
    body = f"{load(tile, 'f32', '%source_map')}\n{write_out(tile, expected)}"
    code = f"{describe('source', source.type, 'f32', (8, 32), tile[2])}\n{launch(body)}"
    program.case("load swizzled", code, expected, source=source)


def double_a_view():
    """The maps have an offset and a stride, and the store stops at the view's edges."""
    source, tile = Matrix.random("f32", 20, 64, limit=99), new_tile("f32")
    view = "memref<13x40xf32, strided<[64, 1], offset: 132>>"
    body = f"""{load(tile, "f32", "%from_map")}
scf.for %r = %c0 to %c8 step %c1 {{
  %value = memref.load %tile[%r, %thread] : {tile[1]}
  %twice = arith.addf %value, %value : f32
  memref.store %twice, %tile[%r, %thread] : {tile[1]}
}}
{store(tile, "%to_map")}"""
    code = f"""%from = memref.subview %source[2, 4] [13, 40] [1, 1] : {source.type} to {view}
%to = memref.subview %out[2, 4] [13, 40] [1, 1] : {source.type} to {view}
{describe("from", view, "f32", (8, 32), tile[2])}
{describe("to", view, "f32", (8, 32), tile[2])}
{launch(body, blocks=(2, 2))}"""

    def model(r, c):
        return 2 * source[r, c] if 2 <= r < 15 and 4 <= c < 44 else UNWRITTEN

    program.case("double a view", code, Matrix.of("f32", 20, 64, model), source=source)


def describe_in_a_loop():
    """Each launch keeps its own maps, though the host makes the next at once."""
    source, tile = Matrix.random("f32", 32, 32, limit=99), new_tile("f32")
    view = "memref<8x32xf32, strided<[32, 1], offset: ?>>"
    body = f"{load(tile, 'f32', '%from_map')}\n{store(tile, '%to_map')}"
    code = f"""%start = gpu.wait async
%end = scf.for %band = %c0 to %c4 step %c1 iter_args(%ready = %start) -> !gpu.async.token {{
%from_row = {affine("b * 8", b="%band")}
%to_row = {affine("24 - b * 8", b="%band")}
%from = memref.subview %source[%from_row, 0] [8, 32] [1, 1] : {source.type} to {view}
%to = memref.subview %out[%to_row, 0] [8, 32] [1, 1] : {source.type} to {view}
{describe("from", view, "f32", (8, 32), tile[2])}
{describe("to", view, "f32", (8, 32), tile[2])}
{launch(body).replace("gpu.launch", "%done = gpu.launch async [%ready]")}
scf.yield %done : !gpu.async.token
}}
gpu.wait [%end]"""
    expected = Matrix.of("f32", 32, 32, lambda r, c: source[r ^ 24, c])
    program.case("maps made in a loop", code, expected, source=source)


for element in BYTES:
    load_past_the_edges(element)
load_swizzled()
double_a_view()
describe_in_a_loop()
program.print()
