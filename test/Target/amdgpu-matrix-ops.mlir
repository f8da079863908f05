// The amdgpu dialect's matrix and narrow-float ops, each on a chip that has it.
// RUN: rm -rf %t && split-file %s %t
// DEFINE: %{chip} = gfx942
// DEFINE: %{check} = kl-compile %t/%{chip}.mlir --target=%{chip} -o %t/%{chip}.o \
// DEFINE:   && kl-compile %t/%{chip}.mlir --target=%{chip} --emit=asm -o - | FileCheck %t/%{chip}.mlir
// RUN: %{check}
// REDEFINE: %{chip} = gfx950
// RUN: %{check}
// REDEFINE: %{chip} = gfx1100
// RUN: %{check}
// REDEFINE: %{chip} = gfx1201
// RUN: %{check}
// REDEFINE: %{chip} = gfx1250
// RUN: %{check}

//--- gfx942.mlir
gpu.module @kernels {
  // CHECK-LABEL: {{^}}multiply:
  // CHECK: v_mfma_f32_16x16x16_f16
  // CHECK: v_mfma_f32_16x16x32_fp8_fp8
  // CHECK: v_smfmac_f32_16x16x32_f16
  gpu.func @multiply(%halves: vector<4xf16>, %more_halves: vector<8xf16>, %bytes: vector<8xf8E4M3FNUZ>,
                     %kept: vector<4xi8>, %sums: memref<vector<4xf32>>) kernel {
    %0 = memref.load %sums[] : memref<vector<4xf32>>
    %1 = amdgpu.mfma 16x16x16 %halves * %halves + %0 blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
    %2 = amdgpu.mfma 16x16x32 %bytes * %bytes + %1 blgp = none
        : vector<8xf8E4M3FNUZ>, vector<8xf8E4M3FNUZ>, vector<4xf32>
    %3 = amdgpu.sparse_mfma 16x16x32 %halves * %more_halves + %2 sparse(%kept : vector<4xi8>)
        : vector<4xf16>, vector<8xf16>, vector<4xf32>
    memref.store %3, %sums[] : memref<vector<4xf32>>
    gpu.return
  }

  // CHECK-LABEL: {{^}}narrow:
  // CHECK: v_cvt_pk_fp8_f32
  // CHECK: v_cvt_sr_fp8_f32
  // CHECK: v_cvt_f32_fp8
  gpu.func @narrow(%x: f32, %y: f32, %noise: i32, %out: memref<f32>) kernel {
    %0 = amdgpu.packed_trunc_2xfp8 %x, %y into undef[word 0] : f32 to vector<4xf8E4M3FNUZ>
    %1 = amdgpu.packed_stoch_round_fp8 %x + %noise into %0[2] : f32 to vector<4xf8E4M3FNUZ> into vector<4xf8E4M3FNUZ>
    %2 = amdgpu.ext_packed_fp8 %1[2] : vector<4xf8E4M3FNUZ> to f32
    memref.store %2, %out[] : memref<f32>
    gpu.return
  }
}

//--- gfx950.mlir
!shared = memref<64x4xf16, #gpu.address_space<workgroup>>
gpu.module @kernels {
  // CHECK-LABEL: {{^}}multiply:
  // CHECK: v_mfma_scale_f32_16x16x128_f8f6f4
  gpu.func @multiply(%bytes: vector<32xf8E4M3FN>, %scale: f8E8M0FNU, %sums: memref<vector<4xf32>>) kernel {
    %0 = memref.load %sums[] : memref<vector<4xf32>>
    %1 = amdgpu.scaled_mfma 16x16x128 (%scale[0] * %bytes) * (%scale[0] * %bytes) + %0
        : f8E8M0FNU, vector<32xf8E4M3FN>, f8E8M0FNU, vector<32xf8E4M3FN>, vector<4xf32>
    memref.store %1, %sums[] : memref<vector<4xf32>>
    gpu.return
  }

  // CHECK-LABEL: {{^}}narrow:
  // CHECK: v_cvt_scalef32_pk_fp4_f32
  // CHECK: v_cvt_scalef32_pk_f32_fp4
  gpu.func @narrow(%pair: vector<2xf32>, %scale: f32, %out: memref<vector<2xf32>>) kernel {
    %0 = amdgpu.packed_scaled_trunc %pair into undef[0], %scale : vector<2xf32> to vector<8xf4E2M1FN>
    %1 = amdgpu.scaled_ext_packed %0[0], %scale : vector<8xf4E2M1FN> to vector<2xf32>
    memref.store %1, %out[] : memref<vector<2xf32>>
    gpu.return
  }

  // CHECK-LABEL: {{^}}rearrange:
  // CHECK: ds_read_b64_tr_b16
  // CHECK: v_permlane32_swap_b32
  gpu.func @rearrange(%out: memref<64x4xf16>) workgroup(%tile: !shared) kernel {
    %c0 = arith.constant 0 : index
    %thread = gpu.thread_id x
    %row = vector.load %out[%thread, %c0] : memref<64x4xf16>, vector<4xf16>
    vector.store %row, %tile[%thread, %c0] : !shared, vector<4xf16>
    %column = amdgpu.transpose_load %tile[%thread, %c0] : !shared -> vector<4xf16>
    %swapped = amdgpu.permlane_swap %column 32 : vector<4xf16>
    vector.store %swapped, %out[%thread, %c0] : memref<64x4xf16>, vector<4xf16>
    gpu.return
  }
}

//--- gfx1100.mlir
gpu.module @kernels {
  // CHECK: v_wmma_f32_16x16x16_f16
  gpu.func @multiply(%halves: vector<16xf16>, %sums: memref<vector<8xf32>>) kernel {
    %0 = memref.load %sums[] : memref<vector<8xf32>>
    %1 = amdgpu.wmma 16x16x16 %halves * %halves + %0 : vector<16xf16>, vector<16xf16>, vector<8xf32>
    memref.store %1, %sums[] : memref<vector<8xf32>>
    gpu.return
  }
}

//--- gfx1201.mlir
gpu.module @kernels {
  // CHECK: v_wmma_f32_16x16x16_bf8_bf8
  // CHECK: s_barrier_signal
  gpu.func @multiply(%bytes: vector<8xf8E5M2>, %sums: memref<vector<8xf32>>) kernel {
    %0 = memref.load %sums[] : memref<vector<8xf32>>
    %1 = amdgpu.wmma 16x16x16 %bytes * %bytes + %0 : vector<8xf8E5M2>, vector<8xf8E5M2>, vector<8xf32>
    memref.store %1, %sums[] : memref<vector<8xf32>>
    amdgpu.lds_barrier
    gpu.return
  }
}

//--- gfx1250.mlir
!shared = memref<8x32xf32, #gpu.address_space<workgroup>>
!global = memref<64x32xf32, #gpu.address_space<global>>
gpu.module @kernels {
  // CHECK-LABEL: {{^}}multiply:
  // CHECK: v_wmma_f32_16x16x32_f16
  gpu.func @multiply(%halves: vector<16xf16>, %sums: memref<vector<8xf32>>) kernel {
    %0 = memref.load %sums[] : memref<vector<8xf32>>
    %1 = amdgpu.wmma 16x16x32 %halves * %halves + %0 : vector<16xf16>, vector<16xf16>, vector<8xf32>
    memref.store %1, %sums[] : memref<vector<8xf32>>
    gpu.return
  }

  // CHECK-LABEL: {{^}}bulk_copy:
  // CHECK: tensor_load_to_lds
  // CHECK: s_wait_tensorcnt
  // CHECK: tensor_store_from_lds
  gpu.func @bulk_copy(%buffer: !global, %row: index) workgroup(%tile: !shared) kernel {
    %c0 = arith.constant 0 : index
    %base = amdgpu.make_dma_base %buffer[%row, %c0], %tile[%c0, %c0] : !global, !shared -> !amdgpu.tdm_base<f32>
    %copy = amdgpu.make_dma_descriptor %base globalSize [64, 32] globalStride [32, 1] sharedSize [8, 32]
        : !amdgpu.tdm_base<f32> -> !amdgpu.tdm_descriptor
    amdgpu.tensor_load_to_lds %copy : !amdgpu.tdm_descriptor
    amdgpu.memory_counter_wait tensor(0)
    amdgpu.tensor_store_from_lds %copy : !amdgpu.tdm_descriptor
    gpu.return
  }
}
