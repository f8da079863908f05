// RUN: split-file %s %t
// RUN: kl-opt %t/narrow.mlir --kl-check-target=target=sm_80 --verify-diagnostics
// RUN: kl-opt %t/wide.mlir --kl-check-target=target=gfx942 --verify-diagnostics

//--- narrow.mlir
gpu.module @kernels {
  gpu.func @widths(%v: i32, %p: i1) kernel {
    %c0 = arith.constant 0 : i32
    %c12 = arith.constant 12 : i32
    %c64 = arith.constant 64 : i32
    // expected-error @+1 {{width is 12, but must be a power of two from 1 to 32 on sm_80}}
    %0:2 = kl.shuffle xor %v, %v width(%c12) : i32
    // expected-error @+1 {{width is 0, but must be a power of two}}
    kl.sync_warp width(%c0)
    // expected-error @+1 {{width is 64, above the 32 lanes of a warp on sm_80; use a smaller width}}
    %1 = kl.warp_reduce add %v width(%c64) : i32
    // expected-error @+1 {{width is 64}}
    %2 = kl.vote any %p width(%c64) : i1
    // expected-error @+1 {{spans 64 lanes, above the 32 of a warp on sm_80; use smaller clusters}}
    %3 = gpu.subgroup_reduce add %v cluster(size = 16, stride = 4) : (i32) -> i32
    gpu.return
  }

  gpu.func @vendor_ops() kernel {
    // expected-error @+1 {{is for AMD chips, but the target is sm_80}}
    rocdl.barrier
    // expected-error @+1 {{does not exist on sm_80; target sm_90 or later}}
    %id = nvvm.read.ptx.sreg.clusterid.x : i32
    gpu.return
  }
}

//--- wide.mlir
gpu.module @kernels {
  gpu.func @ballots(%p: i1) kernel {
    %c64 = arith.constant 64 : i32
    %0 = kl.vote ballot %p width(%c64) : i64
    // expected-error @+1 {{a ballot of 64 lanes does not fit i32; use i64}}
    %1 = kl.vote ballot %p width(%c64) : i32
    gpu.return
  }
}
