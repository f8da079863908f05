// A kernel may use nvvm ops directly, both intrinsics and those that become inline PTX.
// REQUIRES: cuda
// RUN: rm -rf %t && split-file %s %t
// DEFINE: %{chip} = sm_90a
// DEFINE: %{check} = kl-compile %t/%{chip}.mlir --target=%{chip} --embed=binary -o %t/%{chip}.o \
// DEFINE:   && kl-compile %t/%{chip}.mlir --target=%{chip} --emit=ptx -o - | FileCheck %t/%{chip}.mlir
// RUN: %{check}
// REDEFINE: %{chip} = sm_100a
// RUN: %{check}

//--- sm_90a.mlir
!four = !llvm.struct<(f32, f32, f32, f32)>
!pair = vector<2xf16>
gpu.module @kernels {
  llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 128} : !llvm.array<1024 x i8>
  llvm.mlir.global internal @barrier() {addr_space = 3 : i32} : i64

  // CHECK-LABEL: .entry lanes(
  // CHECK-DAG: %smid
  // CHECK-DAG: shfl.sync.bfly.b32
  // CHECK-DAG: redux.sync.max.s32
  // CHECK-DAG: match.any.sync.b32
  // CHECK-DAG: elect.sync
  // CHECK-DAG: vote.sync.ballot.b32
  // CHECK-DAG: dp4a.s32.u32
  // CHECK-DAG: brev.b32
  // CHECK-DAG: nanosleep.u32
  gpu.func @lanes(%out: memref<i32>, %bytes: vector<4xi8>) kernel {
    %all = arith.constant -1 : i32
    %last = arith.constant 31 : i32
    %lane = nvvm.read.ptx.sreg.laneid : i32
    %processor = nvvm.read.ptx.sreg.smid : i32
    %0 = nvvm.shfl.sync bfly %all, %lane, %processor, %last : i32 -> i32
    %1 = nvvm.redux.sync max %0, %all : i32 -> i32
    %2 = nvvm.match.sync any %all, %1 : i32 -> i32
    %elected = nvvm.elect.sync -> i1
    %3 = nvvm.vote.sync ballot %2, %elected -> i32
    %4 = nvvm.dot.accumulate.4way %bytes <signed>, %bytes <unsigned>, %3 : vector<4xi8>, vector<4xi8>
    %5 = nvvm.inline_ptx "brev.b32 {$w0}, {$r0};" ro(%4 : i32) -> i32
    nvvm.nanosleep %5
    memref.store %5, %out[] : memref<i32>
    gpu.return
  }

  // CHECK-LABEL: .entry copies(
  // CHECK: mbarrier.init.shared.b64
  // CHECK: fence.mbarrier_init.release.cluster
  // CHECK: cp.async.cg.shared.global
  // CHECK: cp.async.commit_group
  // CHECK: cp.async.wait_group 0
  // CHECK: mbarrier.arrive.expect_tx
  // CHECK: cp.async.bulk.shared::cluster.global
  // CHECK: mbarrier.try_wait.parity
  // CHECK: cp.async.bulk.global.shared::cta
  // CHECK: cp.async.bulk.wait_group 0
  // CHECK: barrier.cluster.arrive
  // CHECK: barrier.cluster.wait
  gpu.func @copies(%global: !llvm.ptr<1>, %bytes: i32, %count: i32, %phase: i32) kernel {
    %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
    %in_cluster = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr<7>
    %barrier = llvm.mlir.addressof @barrier : !llvm.ptr<3>
    nvvm.mbarrier.init %barrier, %count : !llvm.ptr<3>, i32
    nvvm.fence.mbarrier.init
    nvvm.cp.async.shared.global %tile, %global, 16, cache = cg : !llvm.ptr<3>, !llvm.ptr<1>
    nvvm.cp.async.commit.group
    nvvm.cp.async.wait.group 0
    nvvm.mbarrier.arrive.expect_tx %barrier, %bytes : !llvm.ptr<3>, i32
    nvvm.cp.async.bulk.shared.cluster.global %in_cluster, %global, %barrier, %bytes : !llvm.ptr<7>, !llvm.ptr<1>
    nvvm.mbarrier.try_wait.parity %barrier, %phase, %count : !llvm.ptr<3>, i32, i32
    nvvm.cp.async.bulk.global.shared.cta %global, %tile, %bytes : !llvm.ptr<1>, !llvm.ptr<3>
    nvvm.cp.async.bulk.commit.group
    nvvm.cp.async.bulk.wait_group 0
    nvvm.cluster.arrive
    nvvm.cluster.wait
    gpu.return
  }

  // CHECK-LABEL: .entry matrices(
  // CHECK: ldmatrix.sync.aligned.m8n8.x1.shared.b16
  // CHECK: mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32
  // CHECK: wgmma.fence.sync.aligned
  // CHECK: wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16
  // CHECK: wgmma.commit_group.sync.aligned
  // CHECK: wgmma.wait_group.sync.aligned 0
  gpu.func @matrices(%out: !llvm.ptr, %left: i64, %right: i64, %x: f32) kernel {
    %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
    %bits = nvvm.ldmatrix %tile {num = 1 : i32, layout = #nvvm.mma_layout<row>,
        shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>}
        : (!llvm.ptr<3>) -> i32
    %pair = llvm.bitcast %bits : i32 to !pair
    %0 = nvvm.mma.sync A[%pair, %pair] B[%pair] C[%x, %x, %x, %x]
        {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>}
        : (!pair, !pair, f32) -> !four
    nvvm.wgmma.fence.aligned
    %1 = nvvm.wgmma.mma_async %left, %right, %0, #nvvm.shape<m = 64, n = 8, k = 16>,
        D [<f32>, <one>], A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !four -> !four
    nvvm.wgmma.commit.group.sync.aligned
    nvvm.wgmma.wait.group.sync.aligned 0
    llvm.store %1, %out : !four, !llvm.ptr
    gpu.return
  }
}

//--- sm_100a.mlir
gpu.module @kernels {
  llvm.mlir.global internal @address() {addr_space = 3 : i32} : !llvm.ptr<6>

  // CHECK: tcgen05.alloc.cta_group::1
  // CHECK: tcgen05.ld.sync.aligned.32x32b.x1.b32
  // CHECK: tcgen05.wait::ld.sync.aligned
  // CHECK: tcgen05.dealloc.cta_group::1
  gpu.func @tensor_memory(%out: memref<i32>) kernel {
    %columns = arith.constant 32 : i32
    %address = llvm.mlir.addressof @address : !llvm.ptr<3>
    nvvm.tcgen05.alloc %address, %columns : !llvm.ptr<3>, i32
    %memory = llvm.load %address : !llvm.ptr<3> -> !llvm.ptr<6>
    %value = nvvm.tcgen05.ld %memory {shape = #nvvm.tcgen05_ldst_shape<shape_32x32b>} : i32
    nvvm.tcgen05.wait #nvvm.tcgen05_wait<load>
    nvvm.tcgen05.dealloc %memory, %columns : !llvm.ptr<6>, i32
    memref.store %value, %out[] : memref<i32>
    gpu.return
  }
}
