"""Prints a module with enough kernels to need several shards."""

import sys

count = int(sys.argv[1])
print("gpu.module @kernels {")
print('  memref.global "private" @counter : memref<i32> = dense<0>')
print("  func.func @helper(%x: i32) -> i32 { return %x : i32 }")
for index in range(count):
    print(f"  gpu.func @k{index}(%x: i32) kernel {{")
    print("    %y = func.call @helper(%x) : (i32) -> i32")
    print(f'    gpu.printf "k{index}"')
    if index in (0, count - 1):
        print("    %counter = memref.get_global @counter : memref<i32>")
        print("    memref.atomic_rmw addi %y, %counter[] : (i32, memref<i32>) -> i32")
    print("    gpu.return\n  }")
print("}")
print("func.func @run(%c: !kl.config, %x: i32) {")
for index in range(count):
    print(f"  kl.launch @kernels::@k{index}<<<%c>>>(%x) : (i32) -> ()")
print("  return\n}")
