// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s
// RUN: kl-compile %s --target=sm_90 --emit=ptx --no-optimize \
// RUN:   | FileCheck %s --check-prefix=PLAIN --implicit-check-not=.nc --implicit-check-not=.v4 --implicit-check-not=ntid{{[[:space:]]}}
// RUN: kl-compile %s --target=gfx942 --emit=asm | FileCheck %s --check-prefix=AMD

gpu.module @kernels {
  // Two pointers remain of six parameters, and the loop is one load and one store.
  // CHECK-LABEL: .entry scale(
  // CHECK-NEXT: .ptr {{.*}} scale_param_0,
  // CHECK-NEXT: .ptr {{.*}} scale_param_1{{$}}
  // CHECK-NOT: ntid
  // CHECK: ld.global.nc.v4
  // CHECK: mul.rn.f32 {{.*}} 0f40400000
  // CHECK: st.global.v4
  // PLAIN-LABEL: .entry scale(
  // PLAIN: scale_param_5{{$}}
  // AMD-LABEL: {{^}}scale:
  // AMD: global_load_dwordx4
  // AMD: global_store_dwordx4
  gpu.func @scale(%from: memref<?xf32>, %to: memref<?xf32>, %by: f32, %unused: i64) kernel {
    %thread = gpu.global_id x
    affine.for %j = 0 to 4 {
      %c4 = arith.constant 4 : index
      %first = arith.muli %thread, %c4 : index
      %i = arith.addi %first, %j : index
      %v = memref.load %from[%i] : memref<?xf32>
      %scaled = arith.mulf %v, %by : f32
      memref.store %scaled, %to[%i] : memref<?xf32>
    }
    gpu.return
  }

  // The launch passes one buffer twice.
  // CHECK-LABEL: .entry in_place(
  // CHECK-NOT: .nc
  // CHECK: ret;
  gpu.func @in_place(%from: memref<?xf32>, %to: memref<?xf32>) kernel {
    %i = gpu.global_id x
    %v = memref.load %from[%i] : memref<?xf32>
    memref.store %v, %to[%i] : memref<?xf32>
    gpu.return
  }

  // The sizes bound the loop's counter.
  // CHECK-LABEL: .entry short_loop(
  // CHECK-NOT: setp.{{.*}}64
  // CHECK: setp.{{.*}}32
  // CHECK-NOT: setp.{{.*}}64
  // CHECK: ret;
  // PLAIN-LABEL: .entry short_loop(
  // PLAIN: setp.{{.*}}64
  gpu.func @short_loop(%x: memref<?xf32>, %end: index) kernel {
    %first = gpu.thread_id x
    %step = gpu.block_dim x
    scf.for %i = %first to %end step %step {
      %v = memref.load %x[%i] : memref<?xf32>
      %twice = arith.addf %v, %v : f32
      memref.store %twice, %x[%i] : memref<?xf32>
    }
    gpu.return
  }

  // CHECK-LABEL: .entry long_loop(
  // CHECK: setp.{{.*}}64
  gpu.func @long_loop(%x: memref<?xf32>, %end: index) kernel {
    %first = gpu.thread_id x
    %step = gpu.block_dim x
    scf.for %i = %first to %end step %step {
      %v = memref.load %x[%i] : memref<?xf32>
      %twice = arith.addf %v, %v : f32
      memref.store %twice, %x[%i] : memref<?xf32>
    }
    gpu.return
  }
}

func.func @run(%given: memref<?xf32>, %unused: i64) {
  %n = arith.constant 1000000 : index
  %many = arith.constant 5000000000 : index
  %by = arith.constant 3.0 : f32
  %x = kl.alloc(%n) : memref<?xf32>
  %y = kl.alloc(%n) : memref<?xf32>
  %c = kl.configure grid(16) block(64)
  kl.launch @kernels::@scale<<<%c>>>(%x, %y, %by, %unused) : (memref<?xf32>, memref<?xf32>, f32, i64) -> ()
  kl.launch @kernels::@in_place<<<%c>>>(%x, %x) : (memref<?xf32>, memref<?xf32>) -> ()
  kl.launch @kernels::@short_loop<<<%c>>>(%x, %n) : (memref<?xf32>, index) -> ()
  kl.launch @kernels::@long_loop<<<%c>>>(%given, %many) : (memref<?xf32>, index) -> ()
  return
}
