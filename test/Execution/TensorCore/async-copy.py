# Copies from global to shared memory land by the wait for their group.
# CHIPS: sm_80 sm_90
# GPUS: sm_80 sm_90 sm_100 sm_120
from matrices import Matrix, Program, affine, launch, shared_array

program = Program()
TOKEN = "!nvgpu.device.async.token"


def mirror(element, count, attributes="", partial=False):
    """Each thread copies a row, then reads the row of the opposite thread."""
    source = Matrix.random(element, 32, count, limit=99)
    name = f"rows_{len(program.labels)}"
    shared, row = (
        shared_array(name, f"32x{count}x{element}"),
        f"vector<{count}x{element}>",
    )
    body = f"""%rows = memref.get_global @{name} : {shared}
%stale = arith.constant dense<{source.literal(100)}> : {row}
vector.store %stale, %rows[%thread, %c0] : {shared}, {row}
gpu.barrier
%taken = {affine(f"t mod {count + 1}", t="%thread")}
%copy = nvgpu.device_async_copy %source[%thread, %c0], %rows[%thread, %c0], {count}
    {", %taken" * partial} {attributes} : {source.type} to {shared}
%group = nvgpu.device_async_create_group %copy
nvgpu.device_async_wait %group
gpu.barrier
%opposite = {affine("31 - t", t="%thread")}
%row = vector.load %rows[%opposite, %c0] : {shared}, {row}
vector.store %row, %out[%thread, %c0] : {source.type}, {row}"""

    def model(r, c):
        return 0 if partial and c >= (31 - r) % (count + 1) else source[31 - r, c]

    label = f"{count} x {element} {attributes}".strip() + " zero-filled" * partial
    program.case(
        label, launch(body), Matrix.of(element, 32, count, model), source=source
    )


def pipeline(steps=6):
    """One row is read while the copy of the next is still in flight."""
    source = Matrix.random("i32", steps, 64, limit=99)
    shared = shared_array("stages", "2x64xi32")
    body = f"""%stages = memref.get_global @stages : {shared}
%opposite = {affine("63 - t", t="%thread")}
%copy = nvgpu.device_async_copy %source[%c0, %thread], %stages[%c0, %thread], 1
    : {source.type} to {shared}
%first = nvgpu.device_async_create_group %copy
%last = scf.for %step = %c0 to %c{steps} step %c1 iter_args(%current = %first) -> {TOKEN} {{
  %ahead = arith.addi %step, %c1 : index
  %has_more = arith.cmpi ult, %ahead, %c{steps} : index
  scf.if %has_more {{
    %free = arith.remui %ahead, %c2 : index
    %next_copy = nvgpu.device_async_copy %source[%ahead, %thread], %stages[%free, %thread], 1
        : {source.type} to {shared}
  }}
  // The last group is empty, and still counts.
  %following = nvgpu.device_async_create_group
  nvgpu.device_async_wait %current {{numGroups = 1 : i32}}
  gpu.barrier
  %full = arith.remui %step, %c2 : index
  %value = memref.load %stages[%full, %opposite] : {shared}
  memref.store %value, %out[%step, %thread] : {source.type}
  gpu.barrier
  scf.yield %following : {TOKEN}
}}"""
    expected = Matrix.of("i32", steps, 64, lambda r, c: source[r, 63 - c])
    program.case("two stages", launch(body, 64), expected, source=source)


def ragged_edge():
    """The last copies reach past the source's end, but may read nothing there."""
    source = Matrix.random("f32", 1, 10, limit=99)
    shared = shared_array("padded", "16xf32")
    body = f"""%padded = memref.get_global @padded : {shared}
%start = arith.muli %thread, %c4 : index
%left = affine.max affine_map<(s) -> (10 - s, 0)>(%start)
%taken = arith.minui %left, %c4 : index
%copy = nvgpu.device_async_copy %source[%c0, %start], %padded[%start], 4, %taken
    : {source.type} to {shared}
%group = nvgpu.device_async_create_group %copy
nvgpu.device_async_wait %group
%row = vector.load %padded[%start] : {shared}, vector<4xf32>
vector.store %row, %out[%c0, %start] : memref<1x16xf32>, vector<4xf32>"""
    expected = Matrix("f32", [source.rows[0] + [0] * 6])
    program.case("ragged edge", launch(body, 4), expected, source=source)


mirror("f32", 1)
mirror("f16", 4)
mirror("i8", 16)
mirror("f32", 4, "{bypassL1}")
mirror("f16", 4, partial=True)
mirror("f32", 4, "{bypassL1}", partial=True)
pipeline()
ragged_edge()
program.print()
