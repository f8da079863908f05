// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s --implicit-check-not=or.b64

gpu.module @kernels {
  // CHECK-DAG: mov.u32 [[THREAD:%r[0-9]+]], %tid.x
  // CHECK-DAG: mov.u32 [[BLOCK:%r[0-9]+]], %ctaid.x
  // CHECK-DAG: cvt.u64.u32 [[WIDE:%rd[0-9]+]], [[THREAD]]
  // CHECK: mad.wide.u32 [[ID:%rd[0-9]+]], [[BLOCK]], 256, [[WIDE]]
  // CHECK: st.global.b64 {{.*}}, [[ID]]
  gpu.func @number(%out: memref<index>) kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
    %id = gpu.global_id x
    memref.store %id, %out[] : memref<index>
    gpu.return
  }
}
