// Each kernel lets the next start at once, and the next waits before it reads.
// CHIPS: sm_80 sm_90 gfx942

gpu.module @kernels {
  gpu.func @step(%from: memref<128xi32>, %to: memref<128xi32>) kernel {
    %last = arith.constant 127 : index
    kl.dependency_trigger
    %id = gpu.global_id x
    %mirror = arith.subi %last, %id : index
    %own = arith.index_cast %id : index to i32
    kl.dependency_wait
    %old = memref.load %from[%mirror] : memref<128xi32>
    %twice = arith.addi %old, %old : i32
    %new = arith.addi %twice, %own : i32
    memref.store %new, %to[%id] : memref<128xi32>
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %s = kl.stream_create
  %a = kl.alloc() stream(%s) : memref<128xi32>
  %b = kl.alloc() stream(%s) : memref<128xi32>
  %host = memref.alloca() : memref<128xi32>
  kl.memset %a, %zero stream(%s) : memref<128xi32>, i32
  %first = kl.configure grid(2) block(64) stream(%s)
  %early = kl.configure grid(2) block(64) stream(%s) programmatic
  kl.launch @kernels::@step<<<%first>>>(%a, %b) : (memref<128xi32>, memref<128xi32>) -> ()
  kl.launch @kernels::@step<<<%early>>>(%b, %a) : (memref<128xi32>, memref<128xi32>) -> ()
  kl.launch @kernels::@step<<<%early>>>(%a, %b) : (memref<128xi32>, memref<128xi32>) -> ()
  kl.memcpy %host, %b stream(%s) : memref<128xi32>, memref<128xi32>
  kl.synchronize stream(%s)
  %head = vector.load %host[%c0] : memref<128xi32>, vector<3xi32>
  vector.print %head : vector<3xi32>
  // OUT: ( 254, 257, 260 )
  kl.stream_destroy %s
  return
}
