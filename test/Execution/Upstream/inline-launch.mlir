// The body of a gpu.launch captures values, calls functions and has its own memory.

!shared = memref<4xindex, #gpu.address_space<workgroup>>
!private = memref<index, #gpu.address_space<private>>

func.func private @square(%x: index) -> index {
  %square = arith.muli %x, %x : index
  return %square : index
}

func.func @fill(%out: memref<2x4xindex>, %bias: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c2, %gz = %c1)
             threads(%tx, %ty, %tz) in (%nx = %c4, %ny = %c1, %nz = %c1)
             workgroup(%squares : !shared) private(%mine : !private) {
    %square = func.call @square(%tx) : (index) -> index
    memref.store %square, %squares[%tx] : !shared
    memref.store %bias, %mine[] : !private
    gpu.barrier
    %mirror = affine.apply affine_map<(n, t) -> (n - 1 - t)>(%nx, %tx)
    %theirs = memref.load %squares[%mirror] : !shared
    %kept = memref.load %mine[] : !private
    %sum = affine.apply affine_map<(a, b, block) -> (a + b + 10 * block)>(%theirs, %kept, %by)
    memref.store %sum, %out[%by, %tx] : memref<2x4xindex>
    gpu.terminator
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c10 = arith.constant 10 : index
  %bias = call @square(%c10) : (index) -> index
  %out = gpu.alloc() : memref<2x4xindex>
  %host = memref.alloca() : memref<2x4xindex>
  call @fill(%out, %bias) : (memref<2x4xindex>, index) -> ()
  gpu.memcpy %host, %out : memref<2x4xindex>, memref<2x4xindex>
  %all = vector.transfer_read %host[%c0, %c0], %c0 : memref<2x4xindex>, vector<2x4xindex>
  vector.print %all : vector<2x4xindex>
  return
}
// OUT: ( ( 109, 104, 101, 100 ), ( 119, 114, 111, 110 ) )
