// Variables of a module have bounds too, and start with a value.
// RUN: %cases %s %t sm_90 gfx942 | FileCheck %s --match-full-lines

gpu.module @kernels {
  memref.global "private" @first : memref<4xi32> = dense<7>
  memref.global "private" @second : memref<4xi32> = dense<7>
  memref.global "private" constant @table : memref<4xi32> = dense<[1, 3, 5, 7]>

  gpu.func @write(%at: index) kernel {
    %c0 = arith.constant 0 : index
    %x = memref.get_global @first : memref<4xi32>
    %y = memref.get_global @second : memref<4xi32>
    %value = memref.load %y[%c0] : memref<4xi32>
    memref.store %value, %x[%at] : memref<4xi32> // <write>
    gpu.return
  }

  gpu.func @look_up(%at: index) kernel {
    %i7 = arith.constant 7 : i32
    %x = memref.get_global @table : memref<4xi32>
    %value = memref.load %x[%at] : memref<4xi32> // <look-up>
    %is_seven = arith.cmpi eq, %value, %i7 : i32
    cf.assert %is_seven, "wrong value"
    gpu.return
  }
}

// CHECK-LABEL: write_fits:
// CHECK-NEXT: silent
func.func @write_fits() {
  %c3 = arith.constant 3 : index
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@write<<<%config>>>(%c3) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: write_past_end:
// CHECK-NEXT: <write>: error: out-of-bounds access to global memory
// CHECK-NEXT: write of 4 bytes by kernel 'write', block (0, 0, 0), thread (0, 0, 0), {{.*}}
// CHECK-NEXT: at 0 bytes past the end of the variable 'first' (16 bytes)
func.func @write_past_end() {
  %c4 = arith.constant 4 : index
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@write<<<%config>>>(%c4) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: table_fits:
// CHECK-NEXT: silent
func.func @table_fits() {
  %c3 = arith.constant 3 : index
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@look_up<<<%config>>>(%c3) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: table_past_end:
// CHECK-NEXT: <look-up>: error: out-of-bounds access to global memory
// CHECK-NEXT: read of 4 bytes by kernel 'look_up', block (0, 0, 0), thread (0, 0, 0), {{.*}}
// CHECK-NEXT: at 0 bytes past the end of the variable 'table' (16 bytes)
func.func @table_past_end() {
  %c4 = arith.constant 4 : index
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@look_up<<<%config>>>(%c4) : (index) -> ()
  kl.synchronize
  return
}
