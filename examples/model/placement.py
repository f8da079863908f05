"""Moves a bufferized function's memory to the device, which no upstream pass does."""

import itertools

from torch_mlir import ir
from torch_mlir.dialects import func, gpu, linalg, memref


def allocate(like: ir.Value, sizes: list[ir.Value]) -> ir.Value:
    return gpu.AllocOp(like.type, None, [], sizes, []).memref


def mirror(host: ir.Value, function: func.FuncOp, *, is_output: bool) -> None:
    """Makes the function use a device copy of a host buffer of static shape."""
    device = allocate(host, [])
    host.replace_all_uses_with(device)
    if not is_output:
        gpu.MemcpyOp(None, [], device, host)
    with ir.InsertionPoint.at_block_terminator(function.entry_block):
        if is_output:
            gpu.MemcpyOp(None, [], host, device)
        gpu.DeallocOp(None, [], device)


def place_on_device(function: func.FuncOp) -> None:
    """Takes straight-line code whose results are marked `bufferize.result`."""
    body = list(function.entry_block.operations)
    with ir.InsertionPoint(body[0]), function.location:
        for argument, marks in zip(function.arguments, function.arg_attrs, strict=True):
            mirror(argument, function, is_output="bufferize.result" in marks)

    for op, following in itertools.pairwise(body):
        with ir.InsertionPoint(following), op.location:
            match op:
                case memref.GetGlobalOp():
                    mirror(op.result, function, is_output=False)
                case memref.AllocOp():
                    op.result.replace_all_uses_with(
                        allocate(op.result, list(op.dynamicSizes))
                    )
                    op.erase()
                case memref.DeallocOp():
                    gpu.DeallocOp(None, [], op.memref)
                    op.erase()
                case memref.CopyOp():
                    # Padding copies into a strided view, so this must be a kernel.
                    linalg.copy(op.source, outs=[op.target])
                    op.erase()
