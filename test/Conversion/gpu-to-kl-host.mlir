// RUN: kl-opt %s --convert-gpu-to-kl | FileCheck %s --implicit-check-not=gpu.async.token

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // CHECK: gpu.func @small({{.*}}) kernel {
    gpu.func @small(%x: memref<?xf32>) kernel { gpu.return }
    // Upstream cannot ask for large clusters, so its launches opt in by themselves.
    // CHECK: gpu.func @large() kernel attributes {kl.non_portable_cluster}
    gpu.func @large() kernel { gpu.return }
  }

  // CHECK-LABEL: @blocking_launch
  // CHECK: %[[S:.*]] = kl.default_stream
  // CHECK: %[[C:.*]] = kl.configure grid(%arg0) block(1, 8) cluster(8) shared(64){{$}}
  // CHECK-NEXT: kl.launch @kernels::@small<<<%[[C]]>>>(%arg1) : (memref<?xf32>) -> ()
  // CHECK-NEXT: kl.synchronize stream(%[[S]]) keep(%arg1 :
  func.func @blocking_launch(%n: index, %x: memref<?xf32>) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %bytes = arith.constant 64 : i32
    gpu.launch_func @kernels::@small clusters in (%c8, %c1, %c1) blocks in (%n, %c1, %c1)
        threads in (%c1, %c8, %c1) dynamic_shared_memory_size %bytes args(%x : memref<?xf32>)
    return
  }

  // CHECK-LABEL: @callers_stream
  // CHECK: %[[S:.*]] = kl.stream_from_ptr %arg0
  // CHECK: kl.configure {{.*}} stream(%[[S]])
  // CHECK-NEXT: kl.launch
  // CHECK-NEXT: return
  func.func @callers_stream(%s: !llvm.ptr, %n: index) {
    gpu.launch_func <%s : !llvm.ptr> @kernels::@large clusters in (%n, %n, %n)
        blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }

  // CHECK-LABEL: @blocking_memory
  // CHECK: %[[X:.*]] = kl.alloc(%arg0)
  // CHECK-NEXT: kl.synchronize
  // CHECK: kl.memset %[[X]], %arg2
  // CHECK-NEXT: kl.synchronize
  // CHECK: kl.memcpy %arg1, %[[X]]
  // CHECK-NEXT: kl.synchronize {{.*}} keep(%arg1, %[[X]] :
  // CHECK: kl.free %[[X]]
  // CHECK-NEXT: kl.synchronize
  func.func @blocking_memory(%n: index, %host: memref<?xf32>, %v: f32) {
    %x = gpu.alloc(%n) : memref<?xf32>
    gpu.memset %x, %v : memref<?xf32>, f32
    gpu.memcpy %host, %x : memref<?xf32>, memref<?xf32>
    gpu.dealloc %x : memref<?xf32>
    return
  }

  // CHECK-LABEL: @token_through_loop
  // CHECK: %[[LAST:.*]] = scf.for {{.*}} iter_args(%[[S:.*]] = %{{.*}}) -> (!kl.stream)
  // CHECK-NEXT: kl.configure {{.*}} stream(%[[S]])
  // CHECK-NEXT: kl.launch
  // CHECK-NEXT: scf.yield %[[S]]
  // CHECK: kl.synchronize stream(%[[LAST]])
  func.func @token_through_loop(%first: index, %n: index, %x: memref<?xf32>) {
    %start = gpu.wait async
    %last = scf.for %i = %first to %n step %n iter_args(%t = %start) -> !gpu.async.token {
      %next = gpu.launch_func async [%t] @kernels::@small blocks in (%n, %n, %n)
          threads in (%n, %n, %n) args(%x : memref<?xf32>)
      scf.yield %next : !gpu.async.token
    }
    gpu.wait [%last]
    return
  }

  // CHECK-LABEL: @join
  // CHECK-NEXT: %[[E:.*]] = kl.event_create
  // CHECK-NEXT: kl.event_record %[[E]] stream(%arg1)
  // CHECK-NEXT: kl.event_wait %[[E]] stream(%arg0)
  // CHECK-NEXT: kl.event_destroy %[[E]]
  // CHECK-NEXT: return %arg0 : !kl.stream
  func.func @join(%a: !gpu.async.token, %b: !gpu.async.token) -> !gpu.async.token {
    %both = gpu.wait async [%a, %b]
    return %both : !gpu.async.token
  }
}
