"""Prints a module of kernels that all differ, so that none is merged."""

import sys

count = int(sys.argv[1])
print("gpu.module @kernels {")
for index in range(count):
    print(f"""  gpu.func @k{index}(%x: memref<?xi32>) kernel {{
    %id = gpu.thread_id x
    %step = arith.constant {1000 + index} : i32
    %old = memref.load %x[%id] : memref<?xi32>
    %new = arith.addi %old, %step : i32
    memref.store %new, %x[%id] : memref<?xi32>
    gpu.return
  }}""")
print("}\nfunc.func @run(%c: !kl.config, %x: memref<?xi32>) {")
for index in range(count):
    print(f"  kl.launch @kernels::@k{index}<<<%c>>>(%x) : (memref<?xi32>) -> ()")
print("  return\n}")
