// Each call is on the caller's stream and nothing waits, as stream capture requires.

// DEFINE: %{runtime} = -o %t.o && llvm-nm --undefined-only %t.o | FileCheck %s --implicit-check-not="U {{cuda|hip}}" --check-prefix=ONLY
// RUN: kl-compile %s --target=sm_90 --embed=ptx %{runtime} -DAPI=cuda -DSUFFIX=
// RUN: kl-compile %s --target=sm_90 --embed=ptx --default-stream=per-thread %{runtime} -DAPI=cuda -DSUFFIX=_ptsz
// RUN: kl-compile %s --target=gfx942 %{runtime} -DAPI=hip -DSUFFIX=
// RUN: kl-compile %s --target=gfx942 --default-stream=per-thread %{runtime} -DAPI=hip -DSUFFIX=_spt
// ONLY: U [[API]]FreeAsync
// ONLY: U [[API]]GetErrorString
// ONLY: U [[API]]LaunchCooperativeKernel[[SUFFIX]]
// ONLY: U [[API]]LaunchKernel[[SUFFIX]]
// ONLY: U [[API]]MallocAsync
// ONLY: U [[API]]MemcpyAsync
// ONLY: U [[API]]MemsetAsync

gpu.module @kernels {
  gpu.func @k(%x: memref<4xi32>) kernel { gpu.return }
}

func.func @enqueue(%s: !kl.stream, %out: memref<4xi32>) {
  %zero = arith.constant 0 : i32
  %x = kl.alloc() stream(%s) : memref<4xi32>
  kl.memset %x, %zero stream(%s) : memref<4xi32>, i32
  %plain = kl.configure grid(1) block(1) stream(%s)
  %together = kl.configure grid(1) block(1) stream(%s) cooperative
  kl.launch @kernels::@k<<<%plain>>>(%x) : (memref<4xi32>) -> ()
  kl.launch @kernels::@k<<<%together>>>(%x) : (memref<4xi32>) -> ()
  kl.memcpy %out, %x stream(%s) : memref<4xi32>, memref<4xi32>
  kl.free %x stream(%s) : memref<4xi32>
  return
}
