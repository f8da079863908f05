// A kernel that knows its block and grid sees those sizes, and refuses another block
// that is known only at run time.

gpu.module @kernels {
  gpu.func @last_thread() kernel
      attributes {known_block_size = array<i32: 128, 4, 1>, known_grid_size = array<i32: 3, 1, 1>} {
    %x = gpu.global_id x
    %y = gpu.thread_id y
    %width = gpu.block_dim x
    %blocks = gpu.grid_dim x
    %rank = affine.apply affine_map<(x, y) -> (4 * x + y)>(%x, %y)
    %last = arith.constant 1535 : index
    %is_last = arith.cmpi eq, %rank, %last : index
    scf.if %is_last {
      gpu.printf "%lld blocks, %lld wide\n", %blocks, %width : index, index
    }
    gpu.return
  }
}

func.func private @run(%width: index, %height: index) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  gpu.launch_func @kernels::@last_thread blocks in (%c3, %c1, %c1) threads in (%width, %height, %c1)
  return
}

func.func @main() {
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c128 = arith.constant 128 : index
  call @run(%c128, %c4) : (index, index) -> ()
  // OUT: 3 blocks, 128 wide
  call @run(%c128, %c8) : (index, index) -> ()
  // FAILS: last_thread
  return
}
