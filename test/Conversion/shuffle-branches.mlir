// Lanes in opposite branches take part in different shuffles, so merging the two
// would change who exchanges with whom.

// RUN: kl-opt %s --convert-kl-to-nvvm | grep nvvm.shfl.sync | count 2
// RUN: kl-opt %s --convert-kl-to-rocdl | grep rocdl.ds_bpermute | count 2
// RUN: kl-compile %s --target=sm_90 --emit=ptx | grep shfl.sync | count 2
// RUN: kl-compile %s --target=gfx942 --emit=asm | grep ds_bpermute | count 2

gpu.module @kernels {
  gpu.func @branches(%x: memref<32xi32>, %lane: i32) kernel {
    %low = arith.constant 0x0000FFFF : i32
    %high = arith.constant 0xFFFF0000 : i32
    %half = arith.constant 16 : index
    %id = gpu.thread_id x
    %v = memref.load %x[%id] : memref<32xi32>
    %is_low = arith.cmpi ult, %id, %half : index
    cf.cond_br %is_low, ^low, ^high
  ^low:
    %a:2 = kl.shuffle xor %v, %lane mask(%low : i32) : i32
    cf.br ^done(%a#0 : i32)
  ^high:
    %b:2 = kl.shuffle xor %v, %lane mask(%high : i32) : i32
    cf.br ^done(%b#0 : i32)
  ^done(%result: i32):
    memref.store %result, %x[%id] : memref<32xi32>
    gpu.return
  }
}
