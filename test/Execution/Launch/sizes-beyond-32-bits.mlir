// Each of these sizes would be a good one if it were cut to 32 bits.

gpu.module @kernels {
  gpu.func @shape() kernel {
    %c0 = arith.constant 0 : index
    %id = gpu.global_id x
    %is_first = arith.cmpi eq, %id, %c0 : index
    scf.if %is_first {
      %blocks = gpu.grid_dim x
      %threads = gpu.block_dim x
      gpu.printf "%lld blocks of %lld\n", %blocks, %threads : index, index
    }
    gpu.return
  }
}

func.func @try(%blocks: index, %threads: index, %bytes: index) {
  %config = kl.configure grid(%blocks) block(%threads) shared(%bytes)
  %status = kl.launch @kernels::@shape<<<%config>>>() : () -> i32
  %ok = arith.constant 0 : i32
  %failed = arith.cmpi ne, %status, %ok : i32
  kl.synchronize
  vector.print str "failed: "
  vector.print %failed : i1
  return
}

func.func @try_others(%grid_y: index, %grid_z: index, %block_z: index) {
  %config = kl.configure grid(1, %grid_y, %grid_z) block(1, 1, %block_z)
  %status = kl.launch @kernels::@shape<<<%config>>>() : () -> i32
  %ok = arith.constant 0 : i32
  %failed = arith.cmpi ne, %status, %ok : i32
  kl.synchronize
  vector.print str "failed: "
  vector.print %failed : i1
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %wraps_to_0 = arith.constant 0x100000000 : index
  %wraps_to_1 = arith.constant 0x100000001 : index
  %negative = arith.constant -4294967295 : index
  call @try(%wraps_to_0, %c1, %c1) : (index, index, index) -> ()
  call @try(%negative, %c1, %c1) : (index, index, index) -> ()
  call @try(%wraps_to_1, %c1, %c1) : (index, index, index) -> ()
  call @try(%c1, %wraps_to_1, %c1) : (index, index, index) -> ()
  call @try(%c1, %negative, %c1) : (index, index, index) -> ()
  call @try(%c1, %c1, %wraps_to_1) : (index, index, index) -> ()
  call @try(%c1, %c1, %negative) : (index, index, index) -> ()
  call @try_others(%wraps_to_1, %c1, %c1) : (index, index, index) -> ()
  call @try_others(%c1, %negative, %c1) : (index, index, index) -> ()
  call @try_others(%c1, %c1, %wraps_to_1) : (index, index, index) -> ()
  return
}
// OUT: failed: 1
// OUT: failed: 1
// OUT: failed: 1
// OUT: failed: 1
// OUT: failed: 1
// OUT: failed: 1
// OUT: failed: 1
// OUT: failed: 1
// OUT: failed: 1
// OUT: failed: 1
