// A launch with both runs on its stream after its token, and gives a token of its own.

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
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %s = kl.stream_create
  %handle = kl.stream_to_ptr %s
  %host = memref.alloca() : memref<index>
  %digits = gpu.alloc() : memref<index>
  %start = gpu.wait async
  %filled = gpu.memset async [%start] %digits, %c1 : memref<index>, index
  %second = gpu.launch_func async [%filled] <%handle : !llvm.ptr> @kernels::@append
      blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%digits : memref<index>, %c2 : index)
  %third = gpu.launch_func async [%second] @kernels::@append
      blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%digits : memref<index>, %c3 : index)
  gpu.wait [%third]
  // Only the stream orders this launch with the copy.
  %fresh = gpu.wait async
  %unused = gpu.launch_func async [%fresh] <%handle : !llvm.ptr> @kernels::@append
      blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%digits : memref<index>, %c4 : index)
  kl.memcpy %host, %digits stream(%s) : memref<index>, memref<index>
  kl.synchronize stream(%s)
  kl.stream_destroy %s
  %result = memref.load %host[] : memref<index>
  vector.print %result : index
  return
}
// OUT: 1234
