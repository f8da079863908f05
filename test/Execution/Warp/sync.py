# After kl.sync_warp, a lane sees what its partner wrote to shared memory.

from program import Program
from warp_model import members

program = Program()
THREADS = range(64)
SHARED = "memref<64xi32, #gpu.address_space<workgroup>>"
program.device_code.append(f'memref.global "private" @slots : {SHARED} = uninitialized')

for mask, width, distance in ((None, 32, 31), (None, 4, 3), (0x0F0F00F0, 32, 2)):
    k = program.kernel(f"mask {mask} width {width}")
    present = members(mask or -1, "i32")
    sync = f"kl.sync_warp width({k.constant(width)})"
    sync += f" mask({k.constant(mask)} : i32)" if mask else ""
    slots = k.op(f"memref.get_global @slots : {SHARED}")
    partner = k.op(f"arith.xori %thread, {k.constant(distance, 'index')} : index")
    with k.only(present):
        for start in (100, 200):
            value = k.input([start + t for t in THREADS], "i32")
            k.emit(f"memref.store {value}, {slots}[%thread] : {SHARED}")
            k.emit(sync)
            seen = k.op(f"memref.load {slots}[{partner}] : {SHARED}")
            k.emit(sync)
            results = [
                start + (t ^ distance) if t in present else None for t in THREADS
            ]
            k.expect(seen, "i32", results)

program.print()
