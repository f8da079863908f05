// A chain in each round of a long loop must not use up the runtime's streams or events.

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rounds = arith.constant 5000 : index
  %sum = gpu.alloc() : memref<index>
  gpu.memset %sum, %c0 : memref<index>, index
  %start = gpu.wait async
  %end = scf.for %i = %c0 to %rounds step %c1 iter_args(%before = %start) -> !gpu.async.token {
    %fresh = gpu.wait async
    %done = gpu.launch async [%fresh, %before] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
        threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
      %old = memref.load %sum[] : memref<index>
      %new = arith.addi %old, %i : index
      memref.store %new, %sum[] : memref<index>
      gpu.terminator
    }
    scf.yield %done : !gpu.async.token
  }
  %host = memref.alloca() : memref<index>
  %copied = gpu.memcpy async [%end] %host, %sum : memref<index>, memref<index>
  gpu.wait [%copied]
  %result = memref.load %host[] : memref<index>
  vector.print %result : index
  return
}
// OUT: 12497500
