# Barriers in shared memory order threads, by a token or by the parity of a phase.
# CHIPS: sm_90
# GPUS: sm_90 sm_100 sm_120
# GPU-ONLY: nvgpu.mbarrier
from matrices import SHARED, Matrix, Program, affine, launch, shared_array

ONE = f"!nvgpu.mbarrier.group<memorySpace = {SHARED}>"
TWO = f"!nvgpu.mbarrier.group<memorySpace = {SHARED}, num_barriers = 2>"
TOKEN = "!nvgpu.mbarrier.token"
program = Program()


def by_token():
    source = Matrix.random("i32", 1, 128, limit=99)
    shared = shared_array("values", "128xi32")
    body = f"""%values = memref.get_global @values : {shared}
%barrier = nvgpu.mbarrier.create -> {ONE}
%leads = arith.cmpi eq, %thread, %c0 : index
nvgpu.mbarrier.init %barrier[%c0], %c128, predicate = %leads : {ONE}
gpu.barrier
%mine = memref.load %source[%c0, %thread] : {source.type}
memref.store %mine, %values[%thread] : {shared}
%token = nvgpu.mbarrier.arrive %barrier[%c0] : {ONE} -> {TOKEN}
scf.while : () -> () {{
  %done = nvgpu.mbarrier.test.wait %barrier[%c0], %token : {ONE}, {TOKEN}
  %true = arith.constant true
  %pending = arith.xori %done, %true : i1
  scf.condition(%pending)
}} do {{
  scf.yield
}}
%opposite = {affine("127 - t", t="%thread")}
%theirs = memref.load %values[%opposite] : {shared}
memref.store %theirs, %out[%c0, %thread] : {source.type}"""
    expected = Matrix("i32", [source.rows[0][::-1]])
    program.case("token", launch(body, 128), expected, source=source)


def by_parity():
    """One warp fills a slot when barrier 1 says so; the other drains it on barrier 0."""
    source = Matrix.random("i32", 5, 32, limit=99)
    shared = shared_array("slot", "32xi32")
    body = f"""%slot = memref.get_global @slot : {shared}
%barriers = nvgpu.mbarrier.create -> {TWO}
%leads = arith.cmpi eq, %thread, %c0 : index
scf.if %leads {{
  nvgpu.mbarrier.init %barriers[%c0], %c32 : {TWO}
  nvgpu.mbarrier.init %barriers[%c1], %c32 : {TWO}
}}
gpu.barrier
%ticks = arith.constant 1000000 : index
%lane = arith.remui %thread, %c32 : index
%produces = arith.cmpi ult, %thread, %c32 : index
scf.for %round = %c0 to %c5 step %c1 {{
  %low_bit = arith.remui %round, %c2 : index
  %parity = arith.cmpi eq, %low_bit, %c1 : index
  scf.if %produces {{
    %value = memref.load %source[%round, %lane] : {source.type}
    memref.store %value, %slot[%lane] : {shared}
    %filled = nvgpu.mbarrier.arrive %barriers[%c0] : {TWO} -> {TOKEN}
    nvgpu.mbarrier.try_wait.parity %barriers[%c1], %parity, %ticks : {TWO}
  }} else {{
    nvgpu.mbarrier.try_wait.parity %barriers[%c0], %parity, %ticks : {TWO}
    %value = memref.load %slot[%lane] : {shared}
    memref.store %value, %out[%round, %lane] : {source.type}
    %drained = nvgpu.mbarrier.arrive %barriers[%c1] : {TWO} -> {TOKEN}
  }}
}}"""
    program.case("parity", launch(body, 64), source, source=source)


by_token()
by_parity()
program.print()
