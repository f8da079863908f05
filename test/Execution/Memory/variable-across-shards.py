# Enough kernels for several images, of which those that share a variable need one.

KERNELS = 120
VARIABLES = 40

print("gpu.module @kernels {")
for v in range(VARIABLES):
    print(f'memref.global "private" @total{v} : memref<i32> = dense<0>')
for k in range(KERNELS):
    print(f"""gpu.func @add{k}(%out: memref<i32>) kernel {{
  %amount = arith.constant {k} : i32
  %total = memref.get_global @total{k % VARIABLES} : memref<i32>
  %old = memref.atomic_rmw addi %amount, %total[] : (i32, memref<i32>) -> i32
  %sum = memref.atomic_rmw addi %old, %out[] : (i32, memref<i32>) -> i32
  gpu.return
}}""")
print("""}
func.func @main() {
  %zero = arith.constant 0 : i32
  %out = kl.alloc() : memref<i32>
  %host = memref.alloca() : memref<i32>
  kl.memset %out, %zero : memref<i32>, i32
  %config = kl.configure grid(1) block(1)""")
for k in range(KERNELS):
    print(f"kl.launch @kernels::@add{k}<<<%config>>>(%out) : (memref<i32>) -> ()")
print(f"""kl.memcpy %host, %out : memref<i32>, memref<i32>
  kl.synchronize
  %sum = memref.load %host[] : memref<i32>
  vector.print %sum : i32
  // OUT: {sum(sum(range(k % VARIABLES, k, VARIABLES)) for k in range(KERNELS))}
  return
}}""")
