// A kernel may use rocdl ops directly.
// RUN: kl-compile %s --target=gfx942 --emit=asm -o - | FileCheck %s
// RUN: kl-compile %s --target=gfx90a,gfx942 -o %t.o

gpu.module @kernels {
  // CHECK-LABEL: {{^}}lanes:
  // CHECK-DAG: v_mbcnt_lo_u32_b32
  // CHECK-DAG: ds_bpermute_b32
  // CHECK-DAG: v_readlane_b32
  // CHECK-DAG: s_setprio 2
  // CHECK-DAG: s_barrier
  gpu.func @lanes(%out: memref<i64>, %source: i32) kernel {
    %thread = rocdl.workitem.id.x : i32
    %block = rocdl.workgroup.id.y : i32
    %below = rocdl.mbcnt.lo %source, %block : (i32, i32) -> i32
    %moved = rocdl.ds_bpermute %below, %thread : (i32, i32) -> i32
    %one = rocdl.readlane %moved, %source : (i32, i32) -> i32
    %greater = arith.cmpi ugt, %thread, %one : i32
    %votes = rocdl.ballot %greater : i64
    rocdl.s.setprio 2
    rocdl.barrier
    memref.store %votes, %out[] : memref<i64>
    gpu.return
  }

  // CHECK-LABEL: {{^}}multiply:
  // CHECK: buffer_load_dwordx4
  // CHECK: v_mfma_f32_16x16x4_f32
  // CHECK: buffer_store_dwordx4
  llvm.func @multiply(%base: !llvm.ptr<1>, %bytes: i64, %flags: i32, %x: f32) attributes {gpu.kernel, rocdl.kernel} {
    %zero = llvm.mlir.constant(0 : i32) : i32
    %stride = llvm.mlir.constant(0 : i16) : i16
    %buffer = rocdl.make.buffer.rsrc %base, %stride, %bytes, %flags : !llvm.ptr<1> to !llvm.ptr<8>
    %old = rocdl.raw.ptr.buffer.load %buffer, %zero, %zero, %zero : vector<4xf32>
    %new = rocdl.mfma.f32.16x16x4f32 %x, %x, %old, %zero, %zero, %zero
        : (f32, f32, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
    rocdl.raw.ptr.buffer.store %new, %buffer, %zero, %zero, %zero : vector<4xf32>
    llvm.return
  }
}
