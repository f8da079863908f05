// Tokens order work through joins, calls, loops and branches.

gpu.module @kernels {
  // The digits of the result spell the order of the launches.
  gpu.func @append(%digits: memref<index>, %digit: index) kernel {
    %old = memref.load %digits[] : memref<index>
    %new = affine.apply affine_map<(old, digit) -> (10 * old + digit)>(%old, %digit)
    memref.store %new, %digits[] : memref<index>
    gpu.return
  }
}

func.func @append(%after: !gpu.async.token, %digits: memref<index>, %digit: index) -> !gpu.async.token {
  %c1 = arith.constant 1 : index
  %done = gpu.launch_func async [%after] @kernels::@append
      blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%digits : memref<index>, %digit : index)
  return %done : !gpu.async.token
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %host = memref.alloca() : memref<index>
  %start = gpu.wait async
  %digits, %allocated = gpu.alloc async [%start] () : memref<index>
  %filled = gpu.memset async [%allocated] %digits, %c3 : memref<index>, index
  %looped = scf.for %i = %c0 to %c3 step %c1 iter_args(%token = %filled) -> !gpu.async.token {
    %is_odd = arith.cmpi eq, %i, %c1 : index
    %chosen = scf.if %is_odd -> !gpu.async.token {
      %extra = func.call @append(%token, %digits, %c3) : (!gpu.async.token, memref<index>, index) -> !gpu.async.token
      scf.yield %extra : !gpu.async.token
    } else {
      scf.yield %token : !gpu.async.token
    }
    %next = func.call @append(%chosen, %digits, %i) : (!gpu.async.token, memref<index>, index) -> !gpu.async.token
    scf.yield %next : !gpu.async.token
  }
  %other = gpu.wait async
  %joined = gpu.wait async [%other, %looped]
  %copied = gpu.memcpy async [%joined] %host, %digits : memref<index>, memref<index>
  %freed = gpu.dealloc async [%copied] %digits : memref<index>
  gpu.wait [%freed]
  %result = memref.load %host[] : memref<index>
  vector.print %result : index
  return
}
// OUT: 30312
