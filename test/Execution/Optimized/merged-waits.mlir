// Blocking ops share waits, yet the host sees each result when it looks.
// Simulator/merged-waits.test counts the waits.

module attributes {gpu.container_module} {
gpu.module @kernels {
  // The digits of the result spell the order of the launches.
  gpu.func @append(%digits: memref<index>, %digit: index) kernel {
    %old = memref.load %digits[] : memref<index>
    %new = affine.apply affine_map<(old, digit) -> (10 * old + digit)>(%old, %digit)
    memref.store %new, %digits[] : memref<index>
    gpu.return
  }
}

// The host reads this managed buffer with no wait of its own.
func.func private @show(%x: memref<index>) {
  %c0 = arith.constant 0 : index
  %digits = memref.load %x[] : memref<index>
  vector.print %digits : index
  memref.store %c0, %x[] : memref<index>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %x = gpu.alloc host_shared () : memref<index>
  gpu.memset %x, %c3 : memref<index>, index
  gpu.launch_func @kernels::@append blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%x : memref<index>, %c1 : index)
  gpu.launch_func @kernels::@append blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%x : memref<index>, %c2 : index)
  call @show(%x) : (memref<index>) -> ()
  // OUT: 312

  scf.for %i = %c1 to %c3 step %c1 {
    gpu.launch_func @kernels::@append blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%x : memref<index>, %i : index)
    affine.for %j = 7 to 10 {
      gpu.launch_func @kernels::@append blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%x : memref<index>, %j : index)
    }
  }
  call @show(%x) : (memref<index>) -> ()
  // OUT: 17892789

  // A loop that runs no round leaves the earlier launch to be waited for.
  gpu.launch_func @kernels::@append blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%x : memref<index>, %c4 : index)
  scf.for %i = %c0 to %c0 step %c1 {
    gpu.launch_func @kernels::@append blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%x : memref<index>, %i : index)
  }
  call @show(%x) : (memref<index>) -> ()
  // OUT: 4

  // The host looks in each round.
  scf.while : () -> () {
    %digits = memref.load %x[] : memref<index>
    %limit = arith.constant 100 : index
    %goes_on = arith.cmpi ult, %digits, %limit : index
    scf.condition(%goes_on)
  } do {
    gpu.launch_func @kernels::@append blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%x : memref<index>, %c2 : index)
    scf.yield
  }
  call @show(%x) : (memref<index>) -> ()
  // OUT: 222

  // Each round reads the host memory that the last one wrote.
  %host = memref.alloca() : memref<index>
  %device = gpu.alloc() : memref<index>
  memref.store %c4, %host[] : memref<index>
  scf.for %i = %c1 to %c4 step %c1 {
    gpu.memcpy %device, %host : memref<index>, memref<index>
    gpu.launch_func @kernels::@append blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%device : memref<index>, %i : index)
    gpu.memcpy %host, %device : memref<index>, memref<index>
  }
  gpu.dealloc %device : memref<index>
  call @show(%host) : (memref<index>) -> ()
  // OUT: 4123
  cf.br ^loop(%c1 : index)

^loop(%i: index):
  gpu.launch_func @kernels::@append blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%x : memref<index>, %i : index)
  %next = arith.addi %i, %c1 : index
  %goes_on = arith.cmpi ule, %next, %c4 : index
  cf.cond_br %goes_on, ^loop(%next : index), ^exit(%next : index)
^exit(%last: index):
  call @show(%x) : (memref<index>) -> ()
  // OUT: 1234
  vector.print %last : index
  // OUT: 5
  return
}
}
