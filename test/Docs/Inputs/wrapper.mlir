// All that the manual's fragments refer to. Buffers get the first memref type that
// the fragment writes.

// HERE IF ^gpu\.module

gpu.module @kernels {
  memref.global @table : memref<16xf32> = uninitialized
  memref.global @weights : memref<16xf32> = uninitialized
  gpu.func @k(%x: memref<?xf32>) kernel { gpu.return }
  gpu.func @first(%x: memref<?xf32>) kernel { gpu.return }
  gpu.func @second(%x: memref<?xf32>) kernel { gpu.return }
  gpu.func @relax(%x: memref<?xf32>) kernel { gpu.return }
  gpu.func @scale(%x: memref<?xf32>, %by: f32) kernel { gpu.return }
  gpu.func @softmax_rows(%x: memref<?x?xf32>, %y: memref<?x?xf32>) kernel { gpu.return }

  gpu.func @device_code(%v: f32, %d: f64, %i: i32, %p: i1, %lane: i32, %lanes: i32,
                        %m: i32, %w: i32, %rank: index)
      workgroup(%mine: memref<64xf32, #gpu.address_space<workgroup>>) kernel
      // HERE IF ^attributes
  {
    %c1 = arith.constant 1 : i32
    %c8 = arith.constant 8 : i32
    %c16 = arith.constant 16 : i32
    // HERE IF kl\.(shuffle|vote|warp_|sync_warp|cluster_|grid_|dependency_)
    gpu.return
  }
}

func.func @host_code(%x: BUFFER, %y: BUFFER, %device: BUFFER, %host: BUFFER,
                     %n: index, %rows: index, %bytes: index, %steps: index, %t: index,
                     %by: f32, %one: f32, %number: i32, %handle: !llvm.ptr,
                     %s: !kl.stream, %producer: !kl.stream, %consumer: !kl.stream,
                     %e: !kl.event, %k: !kl.kernel<(memref<?xf32>)>,
                     %chosen: !kl.kernel<(memref<?xf32>, f32)>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c256 = arith.constant 256 : index
  %c = kl.configure grid(%n) block(32)
  %config = kl.configure grid(%n) block(32)
  // HERE IF .
  return
}
