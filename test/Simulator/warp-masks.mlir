// The lanes below a limit execute a warp op with a given mask.
// RUN: %cases %s %t sm_90 gfx942 gfx1100 | FileCheck %s --match-full-lines

!words = memref<64xi32>

gpu.module @kernels {
  gpu.func @shuffle(%out: !words, %limit: index, %mask: i32) kernel {
    %i1 = arith.constant 1 : i32
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    %is_low = arith.cmpi ult, %thread, %limit : index
    %result = scf.if %is_low -> i32 {
      %got, %in_range = kl.shuffle xor %number, %i1 mask(%mask : i32) : i32 // <shuffle>
      scf.yield %got : i32
    } else {
      scf.yield %number : i32
    }
    memref.store %result, %out[%thread] : !words
    gpu.return
  }

  gpu.func @vote(%out: !words, %limit: index, %mask: i32) kernel {
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    %is_low = arith.cmpi ult, %thread, %limit : index
    %result = scf.if %is_low -> i32 {
      %got = kl.vote ballot %is_low mask(%mask : i32) : i32 // <vote>
      scf.yield %got : i32
    } else {
      scf.yield %number : i32
    }
    memref.store %result, %out[%thread] : !words
    gpu.return
  }

  gpu.func @reduce(%out: !words, %limit: index, %mask: i32) kernel {
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    %is_low = arith.cmpi ult, %thread, %limit : index
    %result = scf.if %is_low -> i32 {
      %got = kl.warp_reduce add %number mask(%mask : i32) : i32 // <reduce>
      scf.yield %got : i32
    } else {
      scf.yield %number : i32
    }
    memref.store %result, %out[%thread] : !words
    gpu.return
  }

  gpu.func @early_exit(%out: !words, %limit: index, %lane: i32) kernel {
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    %is_low = arith.cmpi ult, %thread, %limit : index
    cf.cond_br %is_low, ^stay, ^exit
  ^stay:
    %result, %in_range = kl.shuffle idx %number, %lane : i32 // <early_exit>
    memref.store %result, %out[%thread] : !words
    gpu.return
  ^exit:
    gpu.return
  }

  gpu.func @two_masks(%out: !words, %limit: index, %high_mask: i32) kernel {
    %i1 = arith.constant 1 : i32
    %i65535 = arith.constant 65535 : i32
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    %is_low = arith.cmpi ult, %thread, %limit : index
    %mask = arith.select %is_low, %i65535, %high_mask : i32
    %result, %in_range = kl.shuffle xor %number, %i1 mask(%mask : i32) : i32 // <two_masks>
    memref.store %result, %out[%thread] : !words
    gpu.return
  }

  gpu.func @store_and_exit(%out: !words, %limit: index, %lane: i32) kernel {
    %i0 = arith.constant 0 : i32
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    %is_low = arith.cmpi ult, %thread, %limit : index
    cf.cond_br %is_low, ^stay, ^exit
  ^stay:
    %result, %in_range = kl.shuffle idx %number, %lane : i32
    memref.store %result, %out[%thread] : !words
    gpu.return
  ^exit:
    memref.store %i0, %out[%thread] : !words
    gpu.return
  }

  gpu.func @strided(%out: !words, %limit: index, %lane: i32) kernel {
    %c32 = arith.constant 32 : index
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    %result = scf.for %i = %thread to %limit step %c32 iter_args(%sum = %number) -> i32 {
      %other, %in_range = kl.shuffle idx %sum, %lane : i32 // <strided>
      %next = arith.addi %sum, %other : i32
      scf.yield %next : i32
    }
    memref.store %result, %out[%thread] : !words
    gpu.return
  }

  gpu.func @by_ballot(%out: !words, %limit: index, %lane: i32) kernel {
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    %is_low = arith.cmpi ult, %thread, %limit : index
    %mask = kl.vote ballot %is_low : i32
    scf.if %is_low {
      %result, %in_range = kl.shuffle idx %number, %lane mask(%mask : i32) : i32
      memref.store %result, %out[%thread] : !words
    }
    gpu.return
  }
}

// CHECK-LABEL: shuffle_exact:
// CHECK-NEXT: silent
func.func @shuffle_exact() {
  %c16 = arith.constant 16 : index
  %i65535 = arith.constant 65535 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@shuffle<<<%config>>>(%out, %c16, %i65535) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: shuffle_too_wide:
// CHECK-NEXT: <shuffle>: error: a warp op's mask disagrees with the lanes that arrive
// CHECK-NEXT: kernel 'shuffle', block (0, 0, 0), thread ({{[0-9]+}}, 0, 0) has the mask 0xffffffff{{.*}}
// CHECK-NEXT: lane 16 {{.*}}
func.func @shuffle_too_wide() {
  %c16 = arith.constant 16 : index
  %im1 = arith.constant -1 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@shuffle<<<%config>>>(%out, %c16, %im1) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: shuffle_too_narrow:
// CHECK-NEXT: <shuffle>: error: a warp op's mask disagrees with the lanes that arrive
// CHECK-NEXT: kernel 'shuffle', block (0, 0, 0), thread (8, 0, 0) has the mask 0xff{{.*}}
// CHECK-NEXT: the mask leaves out this lane, 8
func.func @shuffle_too_narrow() {
  %c16 = arith.constant 16 : index
  %i255 = arith.constant 255 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@shuffle<<<%config>>>(%out, %c16, %i255) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: vote_exact:
// CHECK-NEXT: silent
func.func @vote_exact() {
  %c16 = arith.constant 16 : index
  %i65535 = arith.constant 65535 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@vote<<<%config>>>(%out, %c16, %i65535) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: vote_too_wide:
// CHECK-NEXT: <vote>: error: a warp op's mask disagrees with the lanes that arrive
// CHECK-NEXT: kernel 'vote', block (0, 0, 0), thread ({{[0-9]+}}, 0, 0) has the mask 0xffffffff{{.*}}
// CHECK-NEXT: lane 16 {{.*}}
func.func @vote_too_wide() {
  %c16 = arith.constant 16 : index
  %im1 = arith.constant -1 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@vote<<<%config>>>(%out, %c16, %im1) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: vote_too_narrow:
// CHECK-NEXT: <vote>: error: a warp op's mask disagrees with the lanes that arrive
// CHECK-NEXT: kernel 'vote', block (0, 0, 0), thread (8, 0, 0) has the mask 0xff{{.*}}
// CHECK-NEXT: the mask leaves out this lane, 8
func.func @vote_too_narrow() {
  %c16 = arith.constant 16 : index
  %i255 = arith.constant 255 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@vote<<<%config>>>(%out, %c16, %i255) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: reduce_exact:
// CHECK-NEXT: silent
func.func @reduce_exact() {
  %c16 = arith.constant 16 : index
  %i65535 = arith.constant 65535 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@reduce<<<%config>>>(%out, %c16, %i65535) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: reduce_too_wide:
// CHECK-NEXT: <reduce>: error: a warp op's mask disagrees with the lanes that arrive
// CHECK-NEXT: kernel 'reduce', block (0, 0, 0), thread ({{[0-9]+}}, 0, 0) has the mask 0xffffffff{{.*}}
// CHECK-NEXT: lane 16 {{.*}}
func.func @reduce_too_wide() {
  %c16 = arith.constant 16 : index
  %im1 = arith.constant -1 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@reduce<<<%config>>>(%out, %c16, %im1) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: reduce_too_narrow:
// CHECK-NEXT: <reduce>: error: a warp op's mask disagrees with the lanes that arrive
// CHECK-NEXT: kernel 'reduce', block (0, 0, 0), thread (8, 0, 0) has the mask 0xff{{.*}}
// CHECK-NEXT: the mask leaves out this lane, 8
func.func @reduce_too_narrow() {
  %c16 = arith.constant 16 : index
  %i255 = arith.constant 255 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@reduce<<<%config>>>(%out, %c16, %i255) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: past_end_of_block:
// CHECK-NEXT: silent
func.func @past_end_of_block() {
  %c20 = arith.constant 20 : index
  %im1 = arith.constant -1 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(20)
  kl.launch @kernels::@vote<<<%config>>>(%out, %c20, %im1) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: others_have_exited:
// CHECK-NEXT: silent
func.func @others_have_exited() {
  %c16 = arith.constant 16 : index
  %i15 = arith.constant 15 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@early_exit<<<%config>>>(%out, %c16, %i15) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: source_has_exited:
// CHECK-NEXT: <early_exit>: error: a warp op's mask disagrees with the lanes that arrive
// CHECK-NEXT: kernel 'early_exit', block (0, 0, 0), thread ({{[0-9]+}}, 0, 0) has the mask 0xffffffff{{.*}}
// CHECK-NEXT: it reads lane 16, which does not arrive
func.func @source_has_exited() {
  %c16 = arith.constant 16 : index
  %i16 = arith.constant 16 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@early_exit<<<%config>>>(%out, %c16, %i16) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: others_store_and_exit:
// CHECK-NEXT: silent
func.func @others_store_and_exit() {
  %c16 = arith.constant 16 : index
  %i15 = arith.constant 15 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@store_and_exit<<<%config>>>(%out, %c16, %i15) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: equal_trip_counts:
// CHECK-NEXT: silent
func.func @equal_trip_counts() {
  %c64 = arith.constant 64 : index
  %i0 = arith.constant 0 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@strided<<<%config>>>(%out, %c64, %i0) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: unequal_trip_counts:
// CHECK-NEXT: <strided>: error: a warp op's mask disagrees with the lanes that arrive
// CHECK-NEXT: kernel 'strided', block (0, 0, 0), thread ({{[0-9]+}}, 0, 0) has the mask 0xffffffff{{.*}}
// CHECK-NEXT: lane 16 goes past the op
func.func @unequal_trip_counts() {
  %c48 = arith.constant 48 : index
  %i0 = arith.constant 0 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@strided<<<%config>>>(%out, %c48, %i0) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: disjoint_masks:
// CHECK-NEXT: silent
func.func @disjoint_masks() {
  %c16 = arith.constant 16 : index
  %im65536 = arith.constant -65536 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@two_masks<<<%config>>>(%out, %c16, %im65536) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: overlapping_masks:
// CHECK-NEXT: <two_masks>: error: a warp op's mask disagrees with the lanes that arrive
func.func @overlapping_masks() {
  %c16 = arith.constant 16 : index
  %im1 = arith.constant -1 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@two_masks<<<%config>>>(%out, %c16, %im1) : (!words, index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: mask_from_ballot:
// CHECK-NEXT: silent
func.func @mask_from_ballot() {
  %c45 = arith.constant 45 : index
  %i3 = arith.constant 3 : i32
  %out = kl.alloc() : !words
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@by_ballot<<<%config>>>(%out, %c45, %i3) : (!words, index, i32) -> ()
  kl.synchronize
  return
}
