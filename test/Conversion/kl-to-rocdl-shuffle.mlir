// A constant shuffle takes the cheapest instruction that the chip has.

// RUN: kl-compile %s --target=gfx942 --emit=asm | FileCheck %s --check-prefixes=CHECK,CDNA,GFX942
// RUN: kl-compile %s --target=gfx950 --emit=asm | FileCheck %s --check-prefixes=CHECK,CDNA,GFX950
// RUN: kl-compile %s --target=gfx1100:wave64 --emit=asm | FileCheck %s --check-prefixes=CHECK,RDNA

gpu.module @kernels {
  func.func private @load(%x: memref<64xi32>) -> (index, i32) {
    %id = gpu.thread_id x
    %v = memref.load %x[%id] : memref<64xi32>
    return %id, %v : index, i32
  }

  // CHECK-LABEL: {{^}}xor_1:
  // CHECK: quad_perm:[1,0,3,2]
  gpu.func @xor_1(%x: memref<64xi32>) kernel {
    %lane = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %id, %v = func.call @load(%x) : (memref<64xi32>) -> (index, i32)
    %0:2 = kl.shuffle xor %v, %lane width(%width) : i32
    memref.store %0#0, %x[%id] : memref<64xi32>
    gpu.return
  }

  // CHECK-LABEL: {{^}}xor_8:
  // CHECK: {{row_ror:8|row_xmask:8}}
  gpu.func @xor_8(%x: memref<64xi32>) kernel {
    %lane = arith.constant 8 : i32
    %width = arith.constant 32 : i32
    %id, %v = func.call @load(%x) : (memref<64xi32>) -> (index, i32)
    %0:2 = kl.shuffle xor %v, %lane width(%width) : i32
    memref.store %0#0, %x[%id] : memref<64xi32>
    gpu.return
  }

  // CHECK-LABEL: {{^}}xor_15:
  // CHECK: row_mirror
  gpu.func @xor_15(%x: memref<64xi32>) kernel {
    %lane = arith.constant 15 : i32
    %width = arith.constant 32 : i32
    %id, %v = func.call @load(%x) : (memref<64xi32>) -> (index, i32)
    %0:2 = kl.shuffle xor %v, %lane width(%width) : i32
    memref.store %0#0, %x[%id] : memref<64xi32>
    gpu.return
  }

  // CHECK-LABEL: {{^}}xor_5:
  // CDNA: ds_swizzle_b32 {{.*}}BITMASK_PERM
  // RDNA: row_xmask:5
  gpu.func @xor_5(%x: memref<64xi32>) kernel {
    %lane = arith.constant 5 : i32
    %width = arith.constant 32 : i32
    %id, %v = func.call @load(%x) : (memref<64xi32>) -> (index, i32)
    %0:2 = kl.shuffle xor %v, %lane width(%width) : i32
    memref.store %0#0, %x[%id] : memref<64xi32>
    gpu.return
  }

  // CHECK-LABEL: {{^}}xor_16:
  // GFX942: ds_swizzle_b32 {{.*}}SWAP,16
  // GFX950: v_permlane16_swap_b32
  // RDNA: v_permlanex16_b32
  gpu.func @xor_16(%x: memref<64xi32>) kernel {
    %lane = arith.constant 16 : i32
    %width = arith.constant 32 : i32
    %id, %v = func.call @load(%x) : (memref<64xi32>) -> (index, i32)
    %0:2 = kl.shuffle xor %v, %lane width(%width) : i32
    memref.store %0#0, %x[%id] : memref<64xi32>
    gpu.return
  }

  // CHECK-LABEL: {{^}}xor_32:
  // GFX942: ds_bpermute_b32
  // GFX950: v_permlane32_swap_b32
  // RDNA: v_permlane64_b32
  gpu.func @xor_32(%x: memref<64xi32>) kernel {
    %lane = arith.constant 32 : i32
    %width = arith.constant 64 : i32
    %id, %v = func.call @load(%x) : (memref<64xi32>) -> (index, i32)
    %0:2 = kl.shuffle xor %v, %lane width(%width) : i32
    memref.store %0#0, %x[%id] : memref<64xi32>
    gpu.return
  }

  // CHECK-LABEL: {{^}}up_in_row:
  // CHECK: row_shr:3
  gpu.func @up_in_row(%x: memref<64xi32>) kernel {
    %lane = arith.constant 3 : i32
    %width = arith.constant 16 : i32
    %id, %v = func.call @load(%x) : (memref<64xi32>) -> (index, i32)
    %0:2 = kl.shuffle up %v, %lane width(%width) : i32
    memref.store %0#0, %x[%id] : memref<64xi32>
    gpu.return
  }

  // CHECK-LABEL: {{^}}down_in_row:
  // CHECK: row_shl:3
  gpu.func @down_in_row(%x: memref<64xi32>) kernel {
    %lane = arith.constant 3 : i32
    %width = arith.constant 16 : i32
    %id, %v = func.call @load(%x) : (memref<64xi32>) -> (index, i32)
    %0:2 = kl.shuffle down %v, %lane width(%width) : i32
    memref.store %0#0, %x[%id] : memref<64xi32>
    gpu.return
  }

  // CHECK-LABEL: {{^}}down_in_wave:
  // CDNA: wave_shl:1
  gpu.func @down_in_wave(%x: memref<64xi32>) kernel {
    %lane = arith.constant 1 : i32
    %width = arith.constant 64 : i32
    %id, %v = func.call @load(%x) : (memref<64xi32>) -> (index, i32)
    %0:2 = kl.shuffle down %v, %lane width(%width) : i32
    memref.store %0#0, %x[%id] : memref<64xi32>
    gpu.return
  }

  // CHECK-LABEL: {{^}}row_broadcast:
  // CDNA: row_newbcast:5
  // RDNA: row_share:5
  gpu.func @row_broadcast(%x: memref<64xi32>) kernel {
    %lane = arith.constant 5 : i32
    %width = arith.constant 16 : i32
    %id, %v = func.call @load(%x) : (memref<64xi32>) -> (index, i32)
    %0:2 = kl.shuffle idx %v, %lane width(%width) : i32
    memref.store %0#0, %x[%id] : memref<64xi32>
    gpu.return
  }

  // CHECK-LABEL: {{^}}wave_broadcast:
  // CHECK: v_readlane_b32 {{.*}}, 40
  gpu.func @wave_broadcast(%x: memref<64xi32>) kernel {
    %lane = arith.constant 40 : i32
    %width = arith.constant 64 : i32
    %id, %v = func.call @load(%x) : (memref<64xi32>) -> (index, i32)
    %0:2 = kl.shuffle idx %v, %lane width(%width) : i32
    memref.store %0#0, %x[%id] : memref<64xi32>
    gpu.return
  }
}
