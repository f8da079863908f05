// A graph follows each value that its body uses.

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

// Appends `digit` `count` times, and then 9 unless `blocks` is 0.
func.func private @step(%digits: memref<index>, %digit: index, %count: index, %blocks: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %outside = kl.configure grid(%blocks) block(1)
  kl.graph {
    %inside = kl.configure grid(1) block(1)
    scf.for %i = %c0 to %count step %c1 {
      kl.launch @kernels::@append<<<%inside>>>(%digits, %digit) : (memref<index>, index) -> ()
    }
    kl.launch @kernels::@append<<<%outside>>>(%digits, %c9) : (memref<index>, index) -> ()
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %x = call @create() : () -> memref<index>
  %y = call @create() : () -> memref<index>
  // Replays.
  call @step(%x, %c1, %c1, %c1) : (memref<index>, index, index, index) -> ()
  call @step(%x, %c1, %c1, %c1) : (memref<index>, index, index, index) -> ()
  call @step(%x, %c1, %c1, %c1) : (memref<index>, index, index, index) -> ()
  call @show(%x) : (memref<index>) -> ()
  // OUT: 191919

  // A scalar changes, and changes back, while earlier replays are in flight.
  call @step(%x, %c2, %c1, %c1) : (memref<index>, index, index, index) -> ()
  call @step(%x, %c2, %c1, %c1) : (memref<index>, index, index, index) -> ()
  call @step(%x, %c1, %c1, %c1) : (memref<index>, index, index, index) -> ()
  call @show(%x) : (memref<index>) -> ()
  // OUT: 292919

  // The buffer changes.
  call @step(%y, %c1, %c1, %c1) : (memref<index>, index, index, index) -> ()
  call @step(%x, %c1, %c1, %c1) : (memref<index>, index, index, index) -> ()
  call @step(%y, %c1, %c1, %c1) : (memref<index>, index, index, index) -> ()
  call @show(%x) : (memref<index>) -> ()
  // OUT: 19
  call @show(%y) : (memref<index>) -> ()
  // OUT: 1919

  // The trip count changes the graph's shape.
  call @step(%x, %c1, %c3, %c1) : (memref<index>, index, index, index) -> ()
  call @step(%x, %c1, %c3, %c1) : (memref<index>, index, index, index) -> ()
  call @step(%x, %c1, %c2, %c1) : (memref<index>, index, index, index) -> ()
  call @show(%x) : (memref<index>) -> ()
  // OUT: 11191119119

  // An empty grid, and then nothing at all.
  call @step(%x, %c1, %c2, %c0) : (memref<index>, index, index, index) -> ()
  call @step(%x, %c1, %c0, %c0) : (memref<index>, index, index, index) -> ()
  call @step(%x, %c1, %c0, %c0) : (memref<index>, index, index, index) -> ()
  call @step(%x, %c1, %c0, %c1) : (memref<index>, index, index, index) -> ()
  call @show(%x) : (memref<index>) -> ()
  // OUT: 119

  kl.graph {}
  return
}
