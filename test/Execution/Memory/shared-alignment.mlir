// Arrays of odd sizes leave the next one aligned for its type, or as it asks.

#shared = #gpu.address_space<workgroup>

gpu.module @kernels {
  memref.global "private" @asked : memref<5xi8, #shared> = uninitialized {alignment = 128}

  // Takes the address through memory, as the optimiser would assume the answer.
  func.func @show(%address: index, %alignment: index, %slot: memref<index>) {
    memref.store %address, %slot[] : memref<index>
    gpu.barrier
    %opaque = memref.load %slot[] : memref<index>
    %excess = arith.remui %opaque, %alignment : index
    gpu.printf "%lld past a multiple of %lld\n", %excess, %alignment : index, index
    return
  }

  gpu.func @addresses(%slot: memref<index>) workgroup(%bytes: memref<3xi8, #shared>,
      %doubles: memref<3xf64, #shared>, %more: memref<1xi8, #shared>,
      %vectors: memref<2xvector<8xf32>, #shared>) kernel {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %c128 = arith.constant 128 : index
    %asked = memref.get_global @asked : memref<5xi8, #shared>
    %dynamic = gpu.dynamic_shared_memory : memref<?xi8, #shared>
    %a = memref.extract_aligned_pointer_as_index %bytes : memref<3xi8, #shared> -> index
    %b = memref.extract_aligned_pointer_as_index %doubles : memref<3xf64, #shared> -> index
    %c = memref.extract_aligned_pointer_as_index %more : memref<1xi8, #shared> -> index
    %d = memref.extract_aligned_pointer_as_index %vectors : memref<2xvector<8xf32>, #shared> -> index
    %e = memref.extract_aligned_pointer_as_index %asked : memref<5xi8, #shared> -> index
    %f = memref.extract_aligned_pointer_as_index %dynamic : memref<?xi8, #shared> -> index
    %odd_ones = arith.addi %a, %c : index
    func.call @show(%odd_ones, %c1, %slot) : (index, index, memref<index>) -> ()
    func.call @show(%b, %c8, %slot) : (index, index, memref<index>) -> ()
    func.call @show(%d, %c32, %slot) : (index, index, memref<index>) -> ()
    func.call @show(%e, %c128, %slot) : (index, index, memref<index>) -> ()
    func.call @show(%f, %c16, %slot) : (index, index, memref<index>) -> ()
    gpu.return
  }
}

func.func @main() {
  %slot = kl.alloc() : memref<index>
  %config = kl.configure grid(1) block(1) shared(32)
  kl.launch @kernels::@addresses<<<%config>>>(%slot) : (memref<index>) -> ()
  kl.synchronize
  return
}
// OUT: 0 past a multiple of 1
// OUT: 0 past a multiple of 8
// OUT: 0 past a multiple of 32
// OUT: 0 past a multiple of 128
// OUT: 0 past a multiple of 16
