// RUN: kl-opt %s --verify-diagnostics

func.func @alloc_c1(%n: index) {
  // expected-error @+1 {{needs one size for each of the 2 dynamic dims of 'memref<?x?xf32>', got 1}}
  %x = kl.alloc(%n) : memref<?x?xf32>
  return
}

func.func @alloc_c2() {
  // expected-error @+1 {{needs the identity layout, got 'memref<4xf32, strided<[2]>>'}}
  %x = kl.alloc() : memref<4xf32, strided<[2]>>
  return
}

func.func @memcpy_c1(%x: memref<4xf32>, %y: memref<5xf32>) {
  // expected-error @+1 {{needs buffers of one shape, got 'memref<4xf32>' and 'memref<5xf32>'}}
  kl.memcpy %x, %y : memref<4xf32>, memref<5xf32>
  return
}

func.func @memcpy_c2(%x: memref<4xf32>, %y: memref<4xf32, affine_map<(i) -> (i floordiv 2)>>) {
  // expected-error @+1 {{needs a strided layout, got}}
  kl.memcpy %x, %y : memref<4xf32>, memref<4xf32, affine_map<(i) -> (i floordiv 2)>>
  return
}

func.func @memcpy_element_types(%x: memref<4xf32>, %y: memref<4xi32>) {
  // expected-error @+1 {{have same element type}}
  kl.memcpy %x, %y : memref<4xf32>, memref<4xi32>
  return
}

func.func @memset_c1(%x: memref<4xf32>, %v: i32) {
  // expected-error @+1 {{needs a value of the element type 'f32', got 'i32'}}
  kl.memset %x, %v : memref<4xf32>, i32
  return
}

func.func @memset_c2(%x: memref<4xf32, affine_map<(i) -> (i mod 2)>>, %v: f32) {
  // expected-error @+1 {{needs a strided layout}}
  kl.memset %x, %v : memref<4xf32, affine_map<(i) -> (i mod 2)>>, f32
  return
}
