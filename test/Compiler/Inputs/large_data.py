"""Prints a module with large variables, or the names of those that a file holds."""

import re
import sys
from pathlib import Path

SIZE = 20000
# Letters alone, so that LLVM IR spells them as they are.
DATA = {
    name: bytes(65 + (i * i + seed * i) % 23 for i in range(SIZE))
    for seed, name in enumerate(["device_dense", "device_resource", "host_dense"])
}
DATA.update(device_splat=b"wxyz" * (SIZE // 4), host_splat=b"stuv" * (SIZE // 4))
TYPE = f"memref<{SIZE // 4}xi32>"


def define(name):
    data = DATA[name]
    if name.endswith("resource"):
        return f'memref.global "private" constant @{name} : {TYPE} = dense_resource<r>'
    if name.endswith("splat"):
        word = int.from_bytes(data[:4], "little")
        return f"memref.global @{name} : {TYPE} = dense<{word}>"
    return f'memref.global constant @{name} : {TYPE} = dense<"0x{data.hex()}">'


def print_module():
    names = [name for name in DATA if name.startswith("device")]
    print("gpu.module @kernels {", *map(define, names), sep="\n")
    print("gpu.func @k(%i: index, %out: memref<i32>) kernel attributes {kl.export} {")
    for name in names:
        print(f"""%{name} = memref.get_global @{name} : {TYPE}
%{name}_word = memref.load %{name}[%i] : {TYPE}
memref.atomic_rmw addi %{name}_word, %out[] : (i32, memref<i32>) -> i32""")
    print(f"memref.store %device_dense_word, %device_splat[%i] : {TYPE}")
    print("gpu.return\n}\n}", define("host_dense"), define("host_splat"), sep="\n")
    blob = "0x04000000" + DATA["device_resource"].hex()
    print("{-# dialect_resources: {builtin: {", f'r: "{blob}"', "}} #-}")


if len(sys.argv) == 1:
    print_module()
else:
    contents = Path(sys.argv[1]).read_bytes()
    # PTX lists bytes as numbers.
    lists = re.findall(rb"= \{([\d, ]+)\}", contents)
    in_ptx = [bytes(map(int, numbers.split(b","))) for numbers in lists]
    for name, data in DATA.items():
        print(f"{name}: {contents.count(data)} plain, {in_ptx.count(data)} in PTX")
