// Without tokens, each of upstream's ops is done when it returns.

gpu.module @kernels {
  // The digits of the result spell the order of the launches.
  gpu.func @append(%digits: memref<index>, %digit: index) kernel {
    %old = memref.load %digits[] : memref<index>
    %new = affine.apply affine_map<(old, digit) -> (10 * old + digit)>(%old, %digit)
    memref.store %new, %digits[] : memref<index>
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %host = memref.alloca() : memref<index>
  %digits = gpu.alloc() : memref<index>
  gpu.memset %digits, %c3 : memref<index>, index
  gpu.launch_func @kernels::@append blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%digits : memref<index>, %c1 : index)
  gpu.launch_func @kernels::@append blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%digits : memref<index>, %c2 : index)
  gpu.memcpy %host, %digits : memref<index>, memref<index>
  gpu.dealloc %digits : memref<index>
  %result = memref.load %host[] : memref<index>
  vector.print %result : index
  return
}
// OUT: 312
