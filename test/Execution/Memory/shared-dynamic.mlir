// Dynamic shared memory does not overlap the static arrays. Above 48 KiB for the
// two together, NVIDIA needs an opt-in.
// CHIPS: sm_75 sm_90 gfx942 gfx1100

!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!dynamic = memref<?xi32, #gpu.address_space<workgroup>>
!static = memref<64xi32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @fill(%words: index) workgroup(%static: !static) kernel {
    %c0 = arith.constant 0 : index
    %c63 = arith.constant 63 : index
    %c64 = arith.constant 64 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %seven = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %bytes = gpu.dynamic_shared_memory : !bytes
    %dynamic = memref.view %bytes[%c0][%words] : !bytes to !dynamic
    memref.store %seven, %static[%thread] : !static
    gpu.barrier
    scf.for %i = %thread to %words step %c64 {
      memref.store %one, %dynamic[%i] : !dynamic
    }
    gpu.barrier
    %other = arith.subi %c63, %thread : index
    %kept = memref.load %static[%other] : !static
    %part = scf.for %i = %other to %words step %c64 iter_args(%sum = %zero) -> i32 {
      %word = memref.load %dynamic[%i] : !dynamic
      %next = arith.addi %sum, %word : i32
      scf.yield %next : i32
    }
    %sevens = gpu.all_reduce add %kept uniform {} : (i32) -> i32
    %ones = gpu.all_reduce add %part uniform {} : (i32) -> i32
    %is_first = arith.cmpi eq, %thread, %c0 : index
    scf.if %is_first {
      gpu.printf "%d %d\n", %sevens, %ones : i32, i32
    }
    gpu.return
  }
}

func.func @fill(%words: index) {
  %bytes = affine.apply affine_map<(words) -> (4 * words)>(%words)
  %config = kl.configure grid(1) block(64) shared(%bytes)
  kl.launch @kernels::@fill<<<%config>>>(%words) : (index) -> ()
  kl.synchronize
  return
}

func.func @main() {
  %small = arith.constant 100 : index
  %exactly_48k = arith.constant 12288 : index
  %large = arith.constant 16000 : index
  %config = kl.configure grid(1) block(64) shared(49152)
  kl.launch @kernels::@fill<<<%config>>>(%exactly_48k) : (index) -> ()
  kl.synchronize
  call @fill(%small) : (index) -> ()
  call @fill(%large) : (index) -> ()
  call @fill(%exactly_48k) : (index) -> ()
  return
}
// OUT: 448 12288
// OUT: 448 100
// OUT: 448 16000
// OUT: 448 12288
