// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s

gpu.module @kernels {
  // The static array must be as aligned as the vector accesses assume, and the
  // dynamic area must be external or it would overlap it.
  // CHECK-DAG: {{^[[:space:]]*}}.shared .align {{16|32}} .b8 {{.*}}[256];
  // CHECK-DAG: .extern .shared .align 16 .b8 {{.*}}[];
  gpu.func @both(%i: index, %j: index, %v: vector<4xf32>, %out: memref<2xvector<4xf32>>)
      workgroup(%fixed: memref<16xvector<4xf32>, #gpu.address_space<workgroup>>) kernel {
    %zero = arith.constant 0 : index
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %open = memref.view %bytes[%zero][] : memref<?xi8, #gpu.address_space<workgroup>> to memref<16xvector<4xf32>, #gpu.address_space<workgroup>>
    memref.store %v, %fixed[%i] : memref<16xvector<4xf32>, #gpu.address_space<workgroup>>
    memref.store %v, %open[%i] : memref<16xvector<4xf32>, #gpu.address_space<workgroup>>
    gpu.barrier
    %a = memref.load %fixed[%j] : memref<16xvector<4xf32>, #gpu.address_space<workgroup>>
    %b = memref.load %open[%j] : memref<16xvector<4xf32>, #gpu.address_space<workgroup>>
    memref.store %a, %out[%i] : memref<2xvector<4xf32>>
    memref.store %b, %out[%j] : memref<2xvector<4xf32>>
    gpu.return
  }
}
