// Thread t of 8 writes element t + offset of an array of 16.
// RUN: %cases %s %t sm_90 gfx942 gfx1100 | FileCheck %s --match-full-lines

#shared = #gpu.address_space<workgroup>
!shared = memref<16xi32, #shared>
!local = memref<16xi32, #gpu.address_space<private>>

gpu.module @kernels {
  gpu.func @static(%offset: index) workgroup(%x: !shared, %next: !shared) kernel {
    %i7 = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %at = arith.addi %thread, %offset : index
    memref.store %i7, %next[%thread] : !shared
    gpu.barrier
    memref.store %i7, %x[%at] : !shared // <static>
    gpu.return
  }

  gpu.func @dynamic(%offset: index) workgroup(%before: !shared) kernel {
    %c0 = arith.constant 0 : index
    %i7 = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %at = arith.addi %thread, %offset : index
    memref.store %i7, %before[%thread] : !shared
    gpu.barrier
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #shared>
    %x = memref.view %bytes[%c0][] : memref<?xi8, #shared> to !shared
    memref.store %i7, %x[%at] : !shared // <dynamic>
    gpu.return
  }

  gpu.func @local(%offset: index) private(%x: !local) kernel {
    %i7 = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %at = arith.addi %thread, %offset : index
    memref.store %i7, %x[%at] : !local // <local>
    %value = memref.load %x[%at] : !local
    %is_seven = arith.cmpi eq, %value, %i7 : i32
    cf.assert %is_seven, "wrong value"
    gpu.return
  }

  func.func private @put(%x: memref<16xi32>, %at: index) {
    %i7 = arith.constant 7 : i32
    memref.store %i7, %x[%at] : memref<16xi32> // <callee>
    return
  }

  gpu.func @local_in_callee(%offset: index) kernel {
    %i7 = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %at = arith.addi %thread, %offset : index
    %x = memref.alloca() : memref<16xi32>
    func.call @put(%x, %at) : (memref<16xi32>, index) -> ()
    %value = memref.load %x[%at] : memref<16xi32>
    %is_seven = arith.cmpi eq, %value, %i7 : i32
    cf.assert %is_seven, "wrong value"
    gpu.return
  }

  gpu.func @shared_in_callee(%offset: index) workgroup(%x: !shared, %next: !shared) kernel {
    %i7 = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %at = arith.addi %thread, %offset : index
    memref.store %i7, %next[%thread] : !shared
    gpu.barrier
    %generic = memref.memory_space_cast %x : !shared to memref<16xi32>
    func.call @put(%generic, %at) : (memref<16xi32>, index) -> ()
    gpu.return
  }

  gpu.func @chosen_local(%offset: index) private(%x: !local, %y: !local) kernel {
    %c4 = arith.constant 4 : index
    %i7 = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %at = arith.addi %thread, %offset : index
    %is_low = arith.cmpi ult, %thread, %c4 : index
    %chosen = arith.select %is_low, %x, %y : !local
    %i0 = arith.constant 0 : i32
    memref.store %i7, %chosen[%thread] : !local
    memref.store %i0, %chosen[%at] : !local // <chosen>
    %value = memref.load %chosen[%thread] : !local
    %is_seven = arith.cmpi eq, %value, %i7 : i32
    cf.assert %is_seven, "wrong value"
    gpu.return
  }

  // Double buffering hides from the compiler which array is meant.
  gpu.func @swapped(%offset: index) workgroup(%x: !shared, %y: !shared) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i7 = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %at = arith.addi %thread, %offset : index
    %last:2 = scf.for %step = %c0 to %offset step %c1 iter_args(%front = %x, %back = %y)
        -> (!shared, !shared) {
      scf.yield %back, %front : !shared, !shared
    }
    memref.store %i7, %last#1[%at] : !shared // <swapped>
    gpu.return
  }
}

// CHECK-LABEL: static_fits:
// CHECK-NEXT: silent
func.func @static_fits() {
  %c8 = arith.constant 8 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@static<<<%config>>>(%c8) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: static_into_next:
// CHECK-NEXT: <static>: error: out-of-bounds access to shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'static', block (0, 0, 0), thread (7, 0, 0)
// CHECK-NEXT: at 0 bytes past the end of {{.*}} (64 bytes{{.*}})
func.func @static_into_next() {
  %c9 = arith.constant 9 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@static<<<%config>>>(%c9) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: static_far:
// CHECK-NEXT: <static>: error: out-of-bounds access to shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'static', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at 4000000 bytes past the end of {{.*}} (64 bytes{{.*}})
func.func @static_far() {
  %c1000016 = arith.constant 1000016 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@static<<<%config>>>(%c1000016) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: static_negative:
// CHECK-NEXT: <static>: error: out-of-bounds access to shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'static', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at 4 bytes before {{.*}} (64 bytes{{.*}})
func.func @static_negative() {
  %cm1 = arith.constant -1 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@static<<<%config>>>(%cm1) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: dynamic_fits:
// CHECK-NEXT: silent
func.func @dynamic_fits() {
  %c8 = arith.constant 8 : index
  %config = kl.configure grid(1) block(8) shared(64)
  kl.launch @kernels::@dynamic<<<%config>>>(%c8) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: dynamic_too_small:
// CHECK-NEXT: <dynamic>: error: out-of-bounds access to shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'dynamic', block (0, 0, 0), thread (7, 0, 0)
// CHECK-NEXT: at byte 60 of the dynamic shared memory (62 bytes)
func.func @dynamic_too_small() {
  %c8 = arith.constant 8 : index
  %config = kl.configure grid(1) block(8) shared(62)
  kl.launch @kernels::@dynamic<<<%config>>>(%c8) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: dynamic_forgotten:
// CHECK-NEXT: <dynamic>: error: out-of-bounds access to shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'dynamic', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at 0 bytes past the end of the dynamic shared memory (0 bytes)
func.func @dynamic_forgotten() {
  %c0 = arith.constant 0 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@dynamic<<<%config>>>(%c0) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: dynamic_into_static:
// CHECK-NEXT: <dynamic>: error: out-of-bounds access to shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'dynamic', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at 8 bytes before the dynamic shared memory (64 bytes)
func.func @dynamic_into_static() {
  %cm2 = arith.constant -2 : index
  %config = kl.configure grid(1) block(8) shared(64)
  kl.launch @kernels::@dynamic<<<%config>>>(%cm2) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: local_fits:
// CHECK-NEXT: silent
func.func @local_fits() {
  %c8 = arith.constant 8 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@local<<<%config>>>(%c8) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: local_past_end:
// CHECK-NEXT: <local>: error: out-of-bounds access to local memory
// CHECK-NEXT: write of 4 bytes by kernel 'local', block (0, 0, 0), thread (7, 0, 0)
// CHECK-NEXT: at 0 bytes past the end of {{.*}} (64 bytes{{.*}})
func.func @local_past_end() {
  %c9 = arith.constant 9 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@local<<<%config>>>(%c9) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: local_far:
// CHECK-NEXT: <local>: error: out-of-bounds access to local memory
// CHECK-NEXT: write of 4 bytes by kernel 'local', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at 4000000 bytes past the end of {{.*}} (64 bytes{{.*}})
func.func @local_far() {
  %c1000016 = arith.constant 1000016 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@local<<<%config>>>(%c1000016) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: local_negative:
// CHECK-NEXT: <local>: error: out-of-bounds access to local memory
// CHECK-NEXT: write of 4 bytes by kernel 'local', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at 4 bytes before {{.*}} (64 bytes{{.*}})
func.func @local_negative() {
  %cm1 = arith.constant -1 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@local<<<%config>>>(%cm1) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: local_fits_in_callee:
// CHECK-NEXT: silent
func.func @local_fits_in_callee() {
  %c8 = arith.constant 8 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@local_in_callee<<<%config>>>(%c8) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: local_past_end_in_callee:
// CHECK-NEXT: <callee>: error: out-of-bounds access to local memory
// CHECK-NEXT: write of 4 bytes by kernel 'local_in_callee', block (0, 0, 0), thread (7, 0, 0)
// CHECK-NEXT: at 0 bytes past the end of {{.*}} (64 bytes{{.*}})
func.func @local_past_end_in_callee() {
  %c9 = arith.constant 9 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@local_in_callee<<<%config>>>(%c9) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: shared_fits_in_callee:
// CHECK-NEXT: silent
func.func @shared_fits_in_callee() {
  %c8 = arith.constant 8 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@shared_in_callee<<<%config>>>(%c8) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: shared_past_end_in_callee:
// CHECK-NEXT: <callee>: error: out-of-bounds access to shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'shared_in_callee', block (0, 0, 0), thread (7, 0, 0)
// CHECK-NEXT: at 0 bytes past the end of {{.*}} (64 bytes{{.*}})
func.func @shared_past_end_in_callee() {
  %c9 = arith.constant 9 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@shared_in_callee<<<%config>>>(%c9) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: chosen_local_fits:
// CHECK-NEXT: silent
func.func @chosen_local_fits() {
  %c8 = arith.constant 8 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@chosen_local<<<%config>>>(%c8) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: chosen_local_past_end:
// CHECK-NEXT: <chosen>: error: out-of-bounds access to local memory
// CHECK-NEXT: write of 4 bytes by kernel 'chosen_local', block (0, 0, 0), thread (7, 0, 0)
// CHECK-NEXT: at 0 bytes past the end of {{.*}} (64 bytes{{.*}})
func.func @chosen_local_past_end() {
  %c9 = arith.constant 9 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@chosen_local<<<%config>>>(%c9) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: swapped_fits:
// CHECK-NEXT: silent
func.func @swapped_fits() {
  %c8 = arith.constant 8 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@swapped<<<%config>>>(%c8) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: swapped_into_next:
// CHECK-NEXT: <swapped>: error: out-of-bounds access to shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'swapped', block (0, 0, 0), thread (7, 0, 0)
// CHECK-NEXT: at 0 bytes past the end of {{.*}} (64 bytes{{.*}})
func.func @swapped_into_next() {
  %c9 = arith.constant 9 : index
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@swapped<<<%config>>>(%c9) : (index) -> ()
  kl.synchronize
  return
}
