// RUN: %each_fails %s kl-compile --target=sm_90 | FileCheck %s
// RUN: %each_fails %s kl-compile --target=gfx942 | FileCheck %s

func.func @create(%n: index, %positions: memref<?xindex>, %values: memref<?xf32>) {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'gpu.create_csr' op is not supported; call the vendor's sparse library directly
  %matrix = gpu.create_csr %n, %n, %n, %positions, %positions, %values : memref<?xindex>, memref<?xindex>, memref<?xf32>
  return
}

// -----

func.func @multiply(%matrix: !gpu.sparse.spmat_handle, %vector: !gpu.sparse.dntensor_handle, %work: memref<?xi8>) {
  %start = gpu.wait async
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'gpu.spmv' op is not supported; call the vendor's sparse library directly
  %done = gpu.spmv async [%start] %matrix, %vector, %vector, %work : memref<?xi8> into f32
  return
}
