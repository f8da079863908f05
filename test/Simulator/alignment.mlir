// A word at a byte offset, in each kind of memory.
// RUN: %cases %s %t sm_90 gfx942 gfx1100 | FileCheck %s --match-full-lines

#shared = #gpu.address_space<workgroup>

gpu.module @kernels {
  gpu.func @global(%bytes: memref<64xi8>, %offset: index) kernel {
    %i7 = arith.constant 7 : i32
    %word = memref.view %bytes[%offset][] : memref<64xi8> to memref<i32>
    memref.store %i7, %word[] : memref<i32> // <global>
    gpu.return
  }

  gpu.func @wide(%bytes: memref<64xi8>, %offset: index) kernel {
    %sevens = arith.constant dense<7> : vector<16xi8>
    vector.store %sevens, %bytes[%offset] {alignment = 16} : memref<64xi8>, vector<16xi8> // <wide>
    gpu.return
  }

  gpu.func @packed(%bytes: memref<64xi8>, %offset: index) kernel {
    %sevens = arith.constant dense<7> : vector<16xi8>
    vector.store %sevens, %bytes[%offset] : memref<64xi8>, vector<16xi8>
    gpu.return
  }

  gpu.func @static(%offset: index) kernel {
    %i7 = arith.constant 7 : i32
    %bytes = memref.get_global @bytes : memref<64xi8, #shared>
    %word = memref.view %bytes[%offset][] : memref<64xi8, #shared> to memref<i32, #shared>
    memref.store %i7, %word[] : memref<i32, #shared> // <static>
    gpu.return
  }

  memref.global "private" @bytes : memref<64xi8, #shared> = uninitialized {alignment = 4}

  gpu.func @dynamic(%offset: index) kernel {
    %i7 = arith.constant 7 : i32
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #shared>
    %word = memref.view %bytes[%offset][] : memref<?xi8, #shared> to memref<i32, #shared>
    memref.store %i7, %word[] : memref<i32, #shared> // <dynamic>
    gpu.return
  }

  gpu.func @local(%offset: index) kernel {
    %i7 = arith.constant 7 : i32
    %bytes = memref.alloca() {alignment = 4} : memref<64xi8>
    %word = memref.view %bytes[%offset][] : memref<64xi8> to memref<i32>
    memref.store %i7, %word[] : memref<i32> // <local>
    gpu.return
  }
}

// CHECK-LABEL: global_aligned:
// CHECK-NEXT: silent
func.func @global_aligned() {
  %c4 = arith.constant 4 : index
  %x = kl.alloc() : memref<64xi8>
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@global<<<%config>>>(%x, %c4) : (memref<64xi8>, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: global_misaligned:
// CHECK-NEXT: <global>: error: misaligned access to global memory
// CHECK-NEXT: write of 4 bytes by kernel 'global', block (0, 0, 0), thread (0, 0, 0), {{.*}}
// CHECK-NEXT: needs an alignment of 4, at byte 2 of buffer #1 (64 bytes, allocated at <alloc>)
func.func @global_misaligned() {
  %c2 = arith.constant 2 : index
  %x = kl.alloc() : memref<64xi8> // <alloc>
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@global<<<%config>>>(%x, %c2) : (memref<64xi8>, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: wide_aligned:
// CHECK-NEXT: silent
func.func @wide_aligned() {
  %c16 = arith.constant 16 : index
  %x = kl.alloc() : memref<64xi8>
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@wide<<<%config>>>(%x, %c16) : (memref<64xi8>, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: wide_misaligned:
// CHECK-NEXT: <wide>: error: misaligned access to global memory
// CHECK-NEXT: write of 16 bytes by kernel 'wide', block (0, 0, 0), thread (0, 0, 0), {{.*}}
// CHECK-NEXT: needs an alignment of 16, at byte 8 of buffer #1 (64 bytes, allocated at <alloc-wide>)
func.func @wide_misaligned() {
  %c8 = arith.constant 8 : index
  %x = kl.alloc() : memref<64xi8> // <alloc-wide>
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@wide<<<%config>>>(%x, %c8) : (memref<64xi8>, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: no_alignment_promised:
// CHECK-NEXT: silent
func.func @no_alignment_promised() {
  %c3 = arith.constant 3 : index
  %x = kl.alloc() : memref<64xi8>
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@packed<<<%config>>>(%x, %c3) : (memref<64xi8>, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: static_aligned:
// CHECK-NEXT: silent
func.func @static_aligned() {
  %c4 = arith.constant 4 : index
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@static<<<%config>>>(%c4) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: static_misaligned:
// CHECK-NEXT: <static>: error: misaligned access to shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'static', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: needs an alignment of 4
// CHECK-NEXT: at byte 2 of {{.*}} (64 bytes{{.*}})
func.func @static_misaligned() {
  %c2 = arith.constant 2 : index
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@static<<<%config>>>(%c2) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: dynamic_aligned:
// CHECK-NEXT: silent
func.func @dynamic_aligned() {
  %c4 = arith.constant 4 : index
  %config = kl.configure grid(1) block(1) shared(64)
  kl.launch @kernels::@dynamic<<<%config>>>(%c4) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: dynamic_misaligned:
// CHECK-NEXT: <dynamic>: error: misaligned access to shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'dynamic', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: needs an alignment of 4
// CHECK-NEXT: at byte 2 of the dynamic shared memory (64 bytes)
func.func @dynamic_misaligned() {
  %c2 = arith.constant 2 : index
  %config = kl.configure grid(1) block(1) shared(64)
  kl.launch @kernels::@dynamic<<<%config>>>(%c2) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: local_aligned:
// CHECK-NEXT: silent
func.func @local_aligned() {
  %c4 = arith.constant 4 : index
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@local<<<%config>>>(%c4) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: local_misaligned:
// CHECK-NEXT: <local>: error: misaligned access to local memory
// CHECK-NEXT: write of 4 bytes by kernel 'local', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: needs an alignment of 4
// CHECK-NEXT: at byte 2 of {{.*}} (64 bytes{{.*}})
func.func @local_misaligned() {
  %c2 = arith.constant 2 : index
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@local<<<%config>>>(%c2) : (index) -> ()
  kl.synchronize
  return
}
