// Tensor hardware needs its tiles aligned, which the IR need not say.
// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s

// CHECK-DAG: .extern .shared .align 1024 .b8 {{.*}}[];
// CHECK-DAG: .shared .align 1024 .b8 tile[4096];
// CHECK-DAG: .shared .align 256 .b8 strip[384];
// CHECK-DAG: .shared .align 128 .b8 row[16];
// CHECK-DAG: .shared .align 32 .b8 fragments[512];
// CHECK-DAG: .shared .align 16 .b8 flag[4];
// CHECK-DAG: .shared .align 16 .b8 plain[4096];

gpu.module @kernels {
  memref.global "private" @tile : memref<4096xi8, 3>
  memref.global "private" @strip : memref<384xi8, 3>
  memref.global "private" @row : memref<16xi8, 3>
  memref.global "private" @fragments : memref<16x16xf16, 3>
  memref.global "private" @flag : memref<4xi8, 3>
  memref.global "private" @plain : memref<4096xi8, 3>

  func.func private @commit() {
    nvvm.cp.async.bulk.commit.group
    return
  }

  gpu.func @tiled(%at: index, %out: memref<i8>) kernel {
    %tile = memref.get_global @tile : memref<4096xi8, 3>
    %strip = memref.get_global @strip : memref<384xi8, 3>
    %flag = memref.get_global @flag : memref<4xi8, 3>
    %area = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %byte = memref.load %out[] : memref<i8>
    %a = memref.atomic_rmw addi %byte, %tile[%at] : (i8, memref<4096xi8, 3>) -> i8
    %b = memref.atomic_rmw addi %a, %strip[%at] : (i8, memref<384xi8, 3>) -> i8
    %c = memref.atomic_rmw addi %b, %flag[%at] : (i8, memref<4xi8, 3>) -> i8
    %row = memref.get_global @row : memref<16xi8, 3>
    %d = memref.atomic_rmw addi %c, %row[%at] : (i8, memref<16xi8, 3>) -> i8
    memref.store %d, %area[%at] : memref<?xi8, #gpu.address_space<workgroup>>
    func.call @commit() : () -> ()
    gpu.return
  }

  gpu.func @by_fragments(%at: index, %zero: f16) kernel {
    %tile = memref.get_global @fragments : memref<16x16xf16, 3>
    %sums = gpu.subgroup_mma_constant_matrix %zero : !gpu.mma_matrix<16x16xf16, "COp">
    gpu.subgroup_mma_store_matrix %sums, %tile[%at, %at] {leadDimension = 16 : index}
        : !gpu.mma_matrix<16x16xf16, "COp">, memref<16x16xf16, 3>
    gpu.return
  }

  gpu.func @untiled(%at: index, %byte: i8) kernel {
    %plain = memref.get_global @plain : memref<4096xi8, 3>
    %old = memref.atomic_rmw addi %byte, %plain[%at] : (i8, memref<4096xi8, 3>) -> i8
    gpu.return
  }
}
