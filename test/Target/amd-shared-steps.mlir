// Chips hand out LDS in steps of their own: 1280 bytes on gfx950, 1024 on RDNA.
// Without that rounding, five of these blocks would fit, not four.
// RUN: sed s/BYTES/32768/ %s | kl-compile - --target=gfx950 --emit=resources | FileCheck %s
// RUN: sed s/BYTES/26000/ %s | kl-compile - --target=gfx1100 --emit=resources | FileCheck %s
// CHECK: 50% tiled

!tile = memref<BYTESxi8, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @tiled(%out: memref<i8>, %at: index, %byte: i8) workgroup(%tile: !tile)
      kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
    %thread = gpu.thread_id x
    memref.store %byte, %tile[%thread] : !tile
    gpu.barrier
    %seen = memref.load %tile[%at] : !tile
    memref.store %seen, %out[] : memref<i8>
    gpu.return
  }
}
