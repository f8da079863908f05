// A graph takes its turn among the other work of whichever stream it is given.

gpu.module @kernels {
  // The digits of the result spell the order of the launches.
  gpu.func @append(%digits: memref<index>, %digit: index) kernel {
    %old = memref.load %digits[] : memref<index>
    %new = affine.apply affine_map<(old, digit) -> (10 * old + digit)>(%old, %digit)
    memref.store %new, %digits[] : memref<index>
    gpu.return
  }
}

// Prints the digits and clears them.
func.func private @show(%digits: memref<index>) {
  %c0 = arith.constant 0 : index
  %host = memref.alloca() : memref<index>
  kl.memcpy %host, %digits : memref<index>, memref<index>
  kl.memset %digits, %c0 : memref<index>, index
  kl.synchronize
  %result = memref.load %host[] : memref<index>
  vector.print %result : index
  return
}

func.func private @create() -> memref<index> {
  %c0 = arith.constant 0 : index
  %digits = kl.alloc() : memref<index>
  kl.memset %digits, %c0 : memref<index>, index
  return %digits : memref<index>
}

func.func private @step(%digits: memref<index>, %digit: index, %s: !kl.stream) {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  %config = kl.configure grid(1) block(1) stream(%s)
  kl.launch @kernels::@append<<<%config>>>(%digits, %digit) : (memref<index>, index) -> ()
  kl.graph stream(%s) {
    kl.launch @kernels::@append<<<%config>>>(%digits, %c9) : (memref<index>, index) -> ()
  }
  kl.launch @kernels::@append<<<%config>>>(%digits, %c0) : (memref<index>, index) -> ()
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c12 = arith.constant 12 : index
  %x = call @create() : () -> memref<index>
  %own = kl.stream_create
  %default = kl.default_stream
  %pooled = kl.stream_from_pool
  call @step(%x, %c1, %own) : (memref<index>, index, !kl.stream) -> ()
  call @step(%x, %c2, %own) : (memref<index>, index, !kl.stream) -> ()
  call @step(%x, %c3, %default) : (memref<index>, index, !kl.stream) -> ()
  call @step(%x, %c4, %pooled) : (memref<index>, index, !kl.stream) -> ()
  // The graph outlives the stream that it first ran on.
  kl.stream_destroy %own
  call @step(%x, %c5, %pooled) : (memref<index>, index, !kl.stream) -> ()
  call @show(%x) : (memref<index>) -> ()
  // OUT: 190290390490590

  // More streams than the pool has.
  scf.for %i = %c1 to %c12 step %c1 {
    %digit = arith.remui %i, %c5 : index
    %s = kl.stream_from_pool
    %pooled_config = kl.configure grid(1) block(1) stream(%s)
    kl.launch @kernels::@append<<<%pooled_config>>>(%x, %digit) : (memref<index>, index) -> ()
    kl.synchronize stream(%s)
  }
  call @show(%x) : (memref<index>) -> ()
  // OUT: 12340123401
  return
}
