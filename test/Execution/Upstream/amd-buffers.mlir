// Past the end of a checked buffer, loads give zero and stores do nothing. The
// scalar offset counts towards that end.
// CHIPS: gfx942 gfx1100

!middle = memref<4xi32, strided<[1], offset: 1>>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %ramp = arith.constant dense<[10, 11, 12, 13, 14, 15, 16]> : vector<7xi32>
  %cells = gpu.alloc host_shared () : memref<7xi32>
  %loaded = gpu.alloc host_shared () : memref<6xi32>
  %shifted = gpu.alloc host_shared () : memref<6xi32>
  vector.store %ramp, %cells[%c0] : memref<7xi32>, vector<7xi32>
  %view = memref.subview %cells[1] [4] [1] : memref<7xi32> to !middle
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%thread, %ty, %tz) in (%sx = %c6, %sy = %c1, %sz = %c1) {
    %i = arith.index_cast %thread : index to i32
    %old = amdgpu.raw_buffer_load {boundsCheck = true} %view[%i] : !middle, i32 -> i32
    %two = arith.constant 2 : i32
    %ahead = amdgpu.raw_buffer_load {boundsCheck = true} %view[%i] sgprOffset %two : !middle, i32 -> i32
    memref.store %ahead, %shifted[%thread] : memref<6xi32>
    gpu.barrier
    amdgpu.raw_buffer_store {boundsCheck = true} %i -> %view[%i] : i32 -> !middle, i32
    memref.store %old, %loaded[%thread] : memref<6xi32>
    gpu.terminator
  }
  %before = vector.load %loaded[%c0] : memref<6xi32>, vector<6xi32>
  vector.print %before : vector<6xi32>
  %later = vector.load %shifted[%c0] : memref<6xi32>, vector<6xi32>
  vector.print %later : vector<6xi32>
  %after = vector.load %cells[%c0] : memref<7xi32>, vector<7xi32>
  vector.print %after : vector<7xi32>
  return
}
// OUT: ( 11, 12, 13, 14, 0, 0 )
// OUT: ( 13, 14, 0, 0, 0, 0 )
// OUT: ( 10, 0, 1, 2, 3, 15, 16 )
