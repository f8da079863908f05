# Every thread of a block updates one cell, in global and in shared memory.

import random

from program import Program, is_float
from warp_model import random_operands, reduce_tree

rng = random.Random(13)
program = Program()
THREADS = 96
# memref.atomic_rmw's names for the model's kinds.
INTEGER = {"addi": "add", "muli": "mul", "andi": "and", "ori": "or", "xori": "xor"}
INTEGER.update(mins="minsi", maxs="maxsi", minu="minui", maxu="maxui")
FLOAT = {kind: kind for kind in ("minimumf", "maximumf", "minnumf", "maxnumf")}
FLOAT.update(addf="add", mulf="mul", generic="add")


def operands(kind, type):
    """The initial value, then one for each thread. Floats are exact in any order."""
    if not is_float(type):
        return random_operands(rng, kind, type, THREADS + 1)
    if kind == "mul":
        return [1.5] + [-2.0, 0.5] * 5 + [-1.0] * (THREADS - 10)
    return [rng.randrange(-20, 20) + 0.5 for _ in range(THREADS + 1)]


def update(k, name, type, value, cell, memref):
    if name != "generic":
        k.op(f"memref.atomic_rmw {name} {value}, {cell} : ({type}, {memref}) -> {type}")
        return
    k.op(f"""memref.generic_atomic_rmw {cell} : {memref} {{
    ^bb0(%old: {type}):
      %new = arith.addf %old, {value} : {type}
      memref.atomic_yield %new : {type}
    }}""")


for where, space in (("global", ""), ("shared", ", #gpu.address_space<workgroup>")):
    for type in ("i8", "i32", "i64", "f16", "f32", "f64"):
        k = program.kernel(f"{where} {type}", block=THREADS)
        memref, symbol = f"memref<16x{type}{space}>", f"@{where}_{type}"
        program.device_code.append(
            f'memref.global "private" {symbol} : {memref} = uninitialized'
        )
        cells = k.op(f"memref.get_global {symbol} : {memref}")
        for at, (name, kind) in enumerate(
            (FLOAT if is_float(type) else INTEGER).items()
        ):
            cell = f"{cells}[{k.constant(at, 'index')}]"
            values = operands(kind, type)
            with k.only({0}):
                k.emit(f"memref.store {k.input(values[:1], type)}, {cell} : {memref}")
            k.emit("gpu.barrier")
            update(k, name, type, k.input(values[1:], type), cell, memref)
            k.emit("gpu.barrier")
            total = k.op(f"memref.load {cell} : {memref}")
            k.expect(total, type, [reduce_tree(kind, type, values)] * THREADS, name)

program.print()
