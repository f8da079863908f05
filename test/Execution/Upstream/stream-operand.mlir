// A launch on the caller's stream is ordered with that stream's other work.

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
  %s = kl.stream_create
  %handle = kl.stream_to_ptr %s
  %host = memref.alloca() : memref<index>
  %digits = kl.alloc() stream(%s) : memref<index>
  kl.memset %digits, %c3 stream(%s) : memref<index>, index
  gpu.launch_func <%handle : !llvm.ptr> @kernels::@append
      blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%digits : memref<index>, %c1 : index)
  gpu.launch_func <%s : !kl.stream> @kernels::@append
      blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%digits : memref<index>, %c2 : index)
  kl.memcpy %host, %digits stream(%s) : memref<index>, memref<index>
  kl.synchronize stream(%s)
  kl.stream_destroy %s
  %result = memref.load %host[] : memref<index>
  vector.print %result : index
  return
}
// OUT: 312
