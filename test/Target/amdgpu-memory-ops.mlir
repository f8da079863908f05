// The amdgpu dialect's buffer, shared-memory and cross-lane ops reach their instructions.
// RUN: kl-compile %s --target=gfx942 --emit=asm -o - | FileCheck %s
// RUN: kl-compile %s --target=gfx942,gfx950 -o %t.o

!shared = memref<64xf32, #gpu.address_space<workgroup>>
!global = memref<64xf32, #gpu.address_space<global>>
!fat = memref<?xf32, #amdgpu.address_space<fat_raw_buffer>>

gpu.module @kernels {
  // CHECK-LABEL: {{^}}buffers:
  // CHECK: buffer_load_dwordx4
  // CHECK: buffer_store_dwordx4
  gpu.func @buffers(%from: memref<?x?xf32>, %to: memref<?xf32>, %i: i32) kernel {
    %row = amdgpu.raw_buffer_load {boundsCheck = true} %from[%i, %i] : memref<?x?xf32>, i32, i32 -> vector<4xf32>
    amdgpu.raw_buffer_store {boundsCheck = true} %row -> %to[%i] : vector<4xf32> -> memref<?xf32>, i32
    gpu.return
  }

  // CHECK-LABEL: {{^}}buffer_atomics:
  // CHECK: buffer_atomic_add_f32
  // CHECK: buffer_atomic_max_f64
  // CHECK: buffer_atomic_cmpswap
  // CHECK: buffer_atomic_smax
  // CHECK: buffer_atomic_umin
  gpu.func @buffer_atomics(%floats: memref<?xf32>, %doubles: memref<?xf64>, %ints: memref<?xi32>,
                           %float: f32, %double: f64, %int: i32, %i: i32) kernel {
    amdgpu.raw_buffer_atomic_fadd %float -> %floats[%i] : f32 -> memref<?xf32>, i32
    amdgpu.raw_buffer_atomic_fmax %double -> %doubles[%i] : f64 -> memref<?xf64>, i32
    %old = amdgpu.raw_buffer_atomic_cmpswap %int, %i -> %ints[%i] : i32 -> memref<?xi32>, i32
    amdgpu.raw_buffer_atomic_smax %old -> %ints[%int] : i32 -> memref<?xi32>, i32
    amdgpu.raw_buffer_atomic_umin %old -> %ints[%i] : i32 -> memref<?xi32>, i32
    gpu.return
  }

  // CHECK-LABEL: {{^}}fat_pointer:
  // CHECK: buffer_store_dword
  gpu.func @fat_pointer(%to: memref<?xf32>, %value: f32) kernel {
    %thread = gpu.thread_id x
    %fat = amdgpu.fat_raw_buffer_cast %to : memref<?xf32> to !fat
    memref.store %value, %fat[%thread] : !fat
    gpu.return
  }

  // CHECK-LABEL: {{^}}straight_to_shared:
  // CHECK: global_load_lds_dword
  // CHECK: s_waitcnt vmcnt(0)
  // CHECK: s_barrier
  // CHECK: sched_barrier
  // CHECK: ds_read_b32
  gpu.func @straight_to_shared(%buffer: !global) workgroup(%tile: !shared) kernel {
    %c0 = arith.constant 0 : index
    %thread = gpu.thread_id x
    amdgpu.gather_to_lds %buffer[%thread], %tile[%c0] : f32, !global, !shared
    amdgpu.memory_counter_wait load(0)
    amdgpu.lds_barrier
    amdgpu.sched_barrier allow = <none>
    %value = memref.load %tile[%thread] : !shared
    memref.store %value, %buffer[%thread] : !global
    gpu.return
  }

  // CHECK-LABEL: {{^}}lanes:
  // CHECK: v_mov_b32_dpp {{.*}} row_shr:3
  // CHECK: v_mov_b32_dpp {{.*}} quad_perm:[3,2,1,0]
  // CHECK: ds_swizzle_b32 {{.*}} offset:swizzle(SWAP,4)
  gpu.func @lanes(%buffer: memref<64xf32>) kernel {
    %thread = gpu.thread_id x
    %value = memref.load %buffer[%thread] : memref<64xf32>
    %shifted = amdgpu.dpp %value %value row_shr(3 : i32) : f32
    %reversed = amdgpu.dpp %value %shifted quad_perm([3 : i32, 2 : i32, 1 : i32, 0 : i32]) : f32
    %swapped = amdgpu.swizzle_bitmode %reversed 31 0 4 : f32
    memref.store %swapped, %buffer[%thread] : memref<64xf32>
    gpu.return
  }
}
