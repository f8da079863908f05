memref.global "private" constant @primes : memref<3xi32> = dense<[2, 3, 5]>

func.func @nothing() {
  return
}

func.func @same(%a: i1, %b: i8, %c: index, %d: f16, %e: complex<f64>, %f: vector<2xf32>,
                %g: !llvm.struct<(i8, f64)>)
    -> (i1, i8, index, f16, complex<f64>, vector<2xf32>, !llvm.struct<(i8, f64)>) {
  return %a, %b, %c, %d, %e, %f, %g
      : i1, i8, index, f16, complex<f64>, vector<2xf32>, !llvm.struct<(i8, f64)>
}

llvm.func @twice(%x: i32) -> i32 {
  %y = llvm.add %x, %x : i32
  llvm.return %y : i32
}

func.func @iota(%n: index) -> (memref<?xindex>, memref<*xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %all = memref.alloc(%n) {alignment = 64} : memref<?xindex>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %i, %all[%i] : memref<?xindex>
  }
  %unranked = memref.cast %all : memref<?xindex> to memref<*xindex>
  return %all, %unranked : memref<?xindex>, memref<*xindex>
}

func.func @odd(%x: memref<6xf32>) -> memref<3xf32, strided<[2], offset: 1>> {
  %view = memref.subview %x[1][3][2] : memref<6xf32> to memref<3xf32, strided<[2], offset: 1>>
  return %view : memref<3xf32, strided<[2], offset: 1>>
}

func.func @table() -> memref<3xi32> {
  %primes = memref.get_global @primes : memref<3xi32>
  return %primes : memref<3xi32>
}

func.func @clone(%x: memref<6xf32>, %stream: !kl.stream) -> memref<6xf32> {
  %copy = kl.alloc() stream(%stream) : memref<6xf32>
  kl.memcpy %copy, %x stream(%stream) : memref<6xf32>, memref<6xf32>
  kl.synchronize stream(%stream)
  return %copy : memref<6xf32>
}

func.func @configured(%config: !kl.config) {
  return
}

func.func private @hidden() {
  return
}
