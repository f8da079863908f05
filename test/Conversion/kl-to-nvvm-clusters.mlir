// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s

gpu.module @kernels {
  // CHECK-LABEL: .entry neighbour(
  // CHECK: barrier.cluster.arrive
  // CHECK: barrier.cluster.wait
  // CHECK: mapa
  gpu.func @neighbour(%rank: index, %out: memref<f32>) workgroup(%mine: memref<f32, #gpu.address_space<workgroup>>) kernel {
    kl.cluster_barrier
    %theirs = kl.cluster_shared %mine[%rank] : memref<f32, #gpu.address_space<workgroup>> to memref<f32>
    %v = memref.load %theirs[] : memref<f32>
    memref.store %v, %out[] : memref<f32>
    gpu.return
  }

  // A range that stopped at eight blocks would fold both stores away.
  // CHECK-LABEL: .entry sixteen(
  // CHECK: st.global
  // CHECK: st.global
  gpu.func @sixteen(%ids: memref<index>, %sizes: memref<index>) kernel attributes {kl.non_portable_cluster} {
    %c15 = arith.constant 15 : index
    %c16 = arith.constant 16 : index
    %id = gpu.cluster_block_id x
    %is_last = arith.cmpi eq, %id, %c15 : index
    scf.if %is_last {
      memref.store %id, %ids[] : memref<index>
    }
    %size = gpu.cluster_dim_blocks z
    %is_largest = arith.cmpi eq, %size, %c16 : index
    scf.if %is_largest {
      memref.store %size, %sizes[] : memref<index>
    }
    gpu.return
  }
}
