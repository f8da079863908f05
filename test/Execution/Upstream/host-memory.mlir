// Kernels use registered and managed host memory in place.
// OUT: ( 0, 1, 12, 13, 14, 5 )
// OUT: ( 17, 17, 17 )

module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @add_ten(%x: memref<3xi32, strided<[1], offset: ?>>) kernel {
      %i = gpu.thread_id x
      %ten = arith.constant 10 : i32
      %old = memref.load %x[%i] : memref<3xi32, strided<[1], offset: ?>>
      %new = arith.addi %old, %ten : i32
      memref.store %new, %x[%i] : memref<3xi32, strided<[1], offset: ?>>
      gpu.return
    }
  }

  func.func private @run(%x: memref<3xi32, strided<[1], offset: ?>>) {
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    gpu.launch_func @device::@add_ten blocks in (%c1, %c1, %c1) threads in (%c3, %c1, %c1)
        args(%x : memref<3xi32, strided<[1], offset: ?>>)
    return
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %first_device = arith.constant 0 : i32
    gpu.set_default_device %first_device

    %ramp = arith.constant dense<[0, 1, 2, 3, 4, 5]> : vector<6xi32>
    %host = memref.alloc() : memref<6xi32>
    vector.store %ramp, %host[%c0] : memref<6xi32>, vector<6xi32>
    %middle = memref.subview %host[%c2] [3] [1]
        : memref<6xi32> to memref<3xi32, strided<[1], offset: ?>>
    %any = memref.cast %middle : memref<3xi32, strided<[1], offset: ?>> to memref<*xi32>
    gpu.host_register %any : memref<*xi32>
    func.call @run(%middle) : (memref<3xi32, strided<[1], offset: ?>>) -> ()
    gpu.host_unregister %any : memref<*xi32>
    %registered = vector.load %host[%c0] : memref<6xi32>, vector<6xi32>
    vector.print %registered : vector<6xi32>
    memref.dealloc %host : memref<6xi32>

    %sevens = arith.constant dense<7> : vector<3xi32>
    %shared = gpu.alloc host_shared () : memref<3xi32>
    vector.store %sevens, %shared[%c0] : memref<3xi32>, vector<3xi32>
    %view = memref.cast %shared : memref<3xi32> to memref<3xi32, strided<[1], offset: ?>>
    func.call @run(%view) : (memref<3xi32, strided<[1], offset: ?>>) -> ()
    %managed = vector.load %shared[%c0] : memref<3xi32>, vector<3xi32>
    vector.print %managed : vector<3xi32>
    gpu.dealloc %shared : memref<3xi32>
    return
  }
}
