"""The pieces of a bulk copy through a tensor map, for programs of `matrices`."""

from matrices import SHARED

BARRIER = f"!nvgpu.mbarrier.group<memorySpace = {SHARED}>"
FENCE = """nvvm.fence.proxy
    {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cta>}"""

# Defines %barrier, and %leads for the thread that starts the copies.
PREPARE = f"""%barrier = nvgpu.mbarrier.create -> {BARRIER}
%leads = arith.cmpi eq, %thread, %c0 : index
%ticks = arith.constant 1000000 : index
nvgpu.mbarrier.init %barrier[%c0], %c1, predicate = %leads : {BARRIER}
{FENCE}
gpu.barrier"""


def map_type(tile, swizzle="none"):
    return (
        f"!nvgpu.tensormap.descriptor<tensor = {tile}, swizzle = {swizzle}, "
        "l2promo = none, oob = zero, interleave = none>"
    )


def describe(name, type, element, box, map):
    """Defines %name_map for the buffer %name."""
    unranked = f"memref<*x{element}>"
    sizes = ", ".join(f"%c{size}" for size in box)
    return f"""%{name}_any = memref.cast %{name} : {type} to {unranked}
%{name}_map = nvgpu.tma.create.descriptor %{name}_any box[{sizes}] : {unranked} -> {map}"""
