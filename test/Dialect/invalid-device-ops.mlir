// RUN: kl-opt %s --split-input-file --verify-diagnostics

func.func @vote_c1_ballot(%p: i1) {
  // expected-error @+1 {{ballot gives i32 or i64, got 'i1'}}
  %0 = kl.vote ballot %p : i1
  return
}

func.func @vote_c1_any(%p: i1) {
  // expected-error @+1 {{any gives i1, got 'i32'}}
  %0 = kl.vote any %p : i32
  return
}

func.func @warp_reduce_c1_float(%v: vector<2xf32>) {
  // expected-error @+1 {{xor reduces integers, got 'vector<2xf32>'}}
  %0 = kl.warp_reduce xor %v : vector<2xf32>
  return
}

func.func @warp_reduce_c1_integer(%v: i32) {
  // expected-error @+1 {{maxnumf reduces floats, got 'i32'}}
  %0 = kl.warp_reduce maxnumf %v : i32
  return
}

func.func @cluster_shared_c1(%x: memref<4xf32>, %rank: index) {
  // expected-error @+1 {{needs a buffer in workgroup memory, got 'memref<4xf32>'}}
  %0 = kl.cluster_shared %x[%rank] : memref<4xf32> to memref<4xf32>
  return
}

func.func @cluster_shared_c2(%x: memref<4xf32, 3>, %rank: index) {
  // expected-error @+1 {{gives 'memref<4xf32>', got 'memref<8xf32>'}}
  %0 = kl.cluster_shared %x[%rank] : memref<4xf32, 3> to memref<8xf32>
  return
}

func.func @narrow_mask(%m: i16) {
  // expected-error @+1 {{must be 32-bit signless integer or 64-bit signless integer, but got 'i16'}}
  kl.sync_warp mask(%m : i16)
  return
}

func.func @shuffle_of_buffer(%x: memref<4xf32>, %lane: i32) {
  // expected-error @+1 {{must be integer, float, index, pointer, complex or fixed-length vector}}
  %0:2 = kl.shuffle idx %x, %lane : memref<4xf32>
  return
}

func.func @shuffle_of_scalable_vector(%x: vector<[4]xf32>, %lane: i32) {
  // expected-error @+1 {{fixed-length vector}}
  %0:2 = kl.shuffle idx %x, %lane : vector<[4]xf32>
  return
}
