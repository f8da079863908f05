// RUN: kl-run %s --device=sim --devices=2 --trace 2> %t | FileCheck %s --check-prefix=VALUE --match-full-lines
// RUN: FileCheck %s < %t --implicit-check-not=BeginCapture --implicit-check-not=Instantiate
// RUN: kl-run %s --device=sim --devices=2 --trace --target=gfx942 2> %t | FileCheck %s --check-prefix=VALUE --match-full-lines
// RUN: FileCheck %s < %t --implicit-check-not=BeginCapture --implicit-check-not=Instantiate
// RUN: kl-run %s --device=sim --devices=2 --launch-abi=push-pop | FileCheck %s --check-prefix=VALUE --match-full-lines
// RUN: kl-run %s --device=sim --devices=2 --launch-abi=legacy | FileCheck %s --check-prefix=VALUE --match-full-lines
// RUN: kl-run %s --device=sim --devices=2 --default-stream=per-thread | FileCheck %s --check-prefix=VALUE --match-full-lines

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

func.func private @step(%digits: memref<index>, %digit: index, %count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  kl.graph {
    %config = kl.configure grid(1) block(1)
    scf.for %i = %c0 to %count step %c1 {
      kl.launch @kernels::@append<<<%config>>>(%digits, %digit) : (memref<index>, index) -> ()
    }
  }
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x = call @create() : () -> memref<index>

  // CHECK: StreamBeginCapture
  // CHECK: StreamEndCapture
  // CHECK: GraphInstantiate
  // CHECK: GraphLaunch
  call @step(%x, %c1, %c1) : (memref<index>, index, index) -> ()

  // CHECK-NEXT: StreamIsCapturing
  // CHECK-NEXT: GetDevice
  // CHECK-NEXT: GraphLaunch
  call @step(%x, %c1, %c1) : (memref<index>, index, index) -> ()

  // A new value updates the graph in place.
  // CHECK: StreamBeginCapture
  // CHECK: GraphExecUpdate
  // CHECK: GraphLaunch
  call @step(%x, %c2, %c1) : (memref<index>, index, index) -> ()

  // A new shape replaces it.
  // CHECK: StreamBeginCapture
  // CHECK: GraphExecUpdate{{.*}} -> error
  // CHECK: GraphExecDestroy
  // CHECK: GraphInstantiate
  // CHECK: GraphLaunch
  call @step(%x, %c2, %c2) : (memref<index>, index, index) -> ()
  // VALUE: 11222
  call @show(%x) : (memref<index>) -> ()

  // So does another device, which needs its own stream to capture on.
  // CHECK: SetDevice(1)
  // CHECK: GraphExecDestroy
  // CHECK: StreamDestroy
  // CHECK: StreamCreateWithFlags
  // CHECK: StreamBeginCapture
  // CHECK: GraphInstantiate
  %second = arith.constant 1 : i32
  kl.set_device %second
  %y = call @create() : () -> memref<index>
  call @step(%y, %c2, %c2) : (memref<index>, index, index) -> ()
  call @step(%y, %c2, %c2) : (memref<index>, index, index) -> ()
  // VALUE: 2222
  call @show(%y) : (memref<index>) -> ()
  return
}
