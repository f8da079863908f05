// A kernel and its configuration travel as values, apart or together.

!action = !kl.kernel<(memref<?xi32>, i8)>

gpu.module @kernels {
  gpu.func @add(%x: memref<?xi32>, %by: i8) kernel {
    %id = gpu.thread_id x
    %wide = arith.extsi %by : i8 to i32
    %old = memref.load %x[%id] : memref<?xi32>
    %new = arith.addi %old, %wide : i32
    memref.store %new, %x[%id] : memref<?xi32>
    gpu.return
  }
  gpu.func @multiply(%x: memref<?xi32>, %by: i8) kernel attributes {kl.export} {
    %id = gpu.thread_id x
    %wide = arith.extsi %by : i8 to i32
    %old = memref.load %x[%id] : memref<?xi32>
    %new = arith.muli %old, %wide : i32
    memref.store %new, %x[%id] : memref<?xi32>
    gpu.return
  }
  gpu.func @show(%x: memref<?xi32>, %step: i8) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %size = memref.dim %x, %c0 : memref<?xi32>
    %first = memref.load %x[%c0] : memref<?xi32>
    %second = memref.load %x[%c1] : memref<?xi32>
    gpu.printf "%d %d of %lld\n", %first, %second, %size : i32, i32, index
    gpu.return
  }
  gpu.func @show_pair(%pair: !llvm.ptr {llvm.byval = !llvm.struct<(i32, f64)>}) kernel {
    %value = llvm.load %pair : !llvm.ptr -> !llvm.struct<(i32, f64)>
    %first = llvm.extractvalue %value[0] : !llvm.struct<(i32, f64)>
    %second = llvm.extractvalue %value[1] : !llvm.struct<(i32, f64)>
    gpu.printf "%d %g\n", %first, %second : i32, f64
    gpu.return
  }
}

func.func @choose(%adds: i1) -> (!action, !kl.config) {
  %add = kl.kernel_ref @kernels::@add : !action
  %multiply = kl.kernel_ref @kernels::@multiply : !action
  %one = kl.configure grid(1) block(1)
  %two = kl.configure grid(1) block(2)
  %kernel = arith.select %adds, %add, %multiply : !action
  %config = arith.select %adds, %two, %one : !kl.config
  return %kernel, %config : !action, !kl.config
}

func.func @apply(%kernel: !action, %config: !kl.config, %x: memref<?xi32>) {
  %by = arith.constant -3 : i8
  %one = kl.configure grid(1) block(1)
  %show = kl.kernel_ref @kernels::@show : !action
  kl.launch %kernel<<<%config>>>(%x, %by) : (memref<?xi32>, i8) -> ()
  kl.launch %show<<<%one>>>(%x, %by) : (memref<?xi32>, i8) -> ()
  kl.synchronize
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %x = kl.alloc(%c2) : memref<?xi32>
  kl.memset %x, %zero : memref<?xi32>, i32
  %kernels = memref.alloca() : memref<3x!action>
  %configs = memref.alloca() : memref<3x!kl.config>
  scf.for %i = %c0 to %c3 step %c1 {
    %adds = arith.cmpi ne, %i, %c1 : index
    %kernel, %config = func.call @choose(%adds) : (i1) -> (!action, !kl.config)
    memref.store %kernel, %kernels[%i] : memref<3x!action>
    memref.store %config, %configs[%i] : memref<3x!kl.config>
  }
  scf.for %i = %c0 to %c3 step %c1 {
    %kernel = memref.load %kernels[%i] : memref<3x!action>
    %config = memref.load %configs[%i] : memref<3x!kl.config>
    func.call @apply(%kernel, %config, %x) : (!action, !kl.config, memref<?xi32>) -> ()
  }
  // OUT: -3 -3 of 2
  // OUT: 9 -3 of 2
  // OUT: 6 -6 of 2

  // Through a value, a struct that the kernel takes by address is passed whole.
  %pair = llvm.mlir.constant([5 : i32, 0.25 : f64]) : !llvm.struct<(i32, f64)>
  %show_pair = kl.kernel_ref @kernels::@show_pair : !kl.kernel<(!llvm.struct<(i32, f64)>)>
  %one = kl.configure grid(1) block(1)
  %status = kl.launch %show_pair<<<%one>>>(%pair) : (!llvm.struct<(i32, f64)>) -> i32
  kl.free %x : memref<?xi32>
  kl.synchronize
  vector.print %status : i32
  // OUT: 5 0.25
  // OUT: 0
  return
}
