// The nvgpu ops that no execution test has.
// RUN: kl-compile %s --target=sm_90 --emit=ptx -o - | FileCheck %s
// RUN: kl-compile %s --target=sm_90 -o %t.o

!barrier = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!tile = memref<8x32xf32, #gpu.address_space<workgroup>>
!map = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = none, l2promo = none, oob = zero, interleave = none>

gpu.module @kernels {
  // CHECK-LABEL: .entry sparse(
  // CHECK: mma.sp.sync.aligned.m16n8k32.row.col.f16.f16.f16.f16
  gpu.func @sparse(%halves: memref<4x2xf16>, %kept: vector<2xi16>) kernel {
    %c0 = arith.constant 0 : index
    %zero = arith.constant dense<0.0> : vector<2x2xf16>
    %operand = vector.load %halves[%c0, %c0] : memref<4x2xf16>, vector<4x2xf16>
    %product = nvgpu.mma.sp.sync(%operand, %operand, %zero) metadata(%kept) {mmaShape = [16, 8, 32]}
        : (vector<4x2xf16>, vector<4x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
    vector.store %product, %halves[%c0, %c0] : memref<4x2xf16>, vector<2x2xf16>
    gpu.return
  }

  // CHECK-LABEL: .entry reciprocals(
  // CHECK-COUNT-2: rcp.approx.ftz.f32
  gpu.func @reciprocals(%pair: vector<2xf32>, %out: memref<vector<2xf32>>) kernel {
    %result = nvgpu.rcp %pair {rounding = approx, ftz} : vector<2xf32>
    memref.store %result, %out[] : memref<vector<2xf32>>
    gpu.return
  }

  // CHECK-LABEL: .entry multicast(
  // CHECK: mbarrier.arrive.noComplete
  // CHECK: cp.async.bulk.tensor.2d{{.*}}.multicast::cluster
  gpu.func @multicast(%map: !map, %blocks: i16, %address: memref<i32>) workgroup(%tile: !tile) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %barrier = nvgpu.mbarrier.create -> !barrier
    %token = nvgpu.mbarrier.arrive.nocomplete %barrier[%c0], %c1 : !barrier -> !nvgpu.mbarrier.token
    %pointer = nvgpu.mbarrier.get %barrier[%c0] : !barrier -> i32
    memref.store %pointer, %address[] : memref<i32>
    nvgpu.tma.fence.descriptor %map : !map
    nvgpu.tma.async.load %map[%c0, %c0], %barrier[%c0] to %tile multicast_mask = %blocks : !map, !barrier -> !tile
    gpu.return
  }
}
