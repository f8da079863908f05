gpu.module @kernels {
  memref.global @weights : memref<2x3xf32, 4> = dense<1.0> {kl.export}
  gpu.func @nothing() kernel { gpu.return }
  gpu.func @scalars(%a: i1, %b: i8, %c: index, %d: f16, %e: bf16, %f: f64, %g: i128, %h: !llvm.ptr) kernel { gpu.return }
  gpu.func @buffers(%a: memref<4x?xf32>, %b: memref<4xf32, strided<[?], offset: ?>>) kernel { gpu.return }
  gpu.func @records(%a: !llvm.struct<(i8, f64, array<3 x i16>)>, %b: !llvm.struct<packed (i8, i32)>,
                    %c: !llvm.ptr {llvm.byval = !llvm.array<8 x i32>, llvm.align = 32},
                    %d: vector<4xf32>, %e: complex<f64>) kernel { gpu.return }
  gpu.func @mangled() kernel attributes {kl.export = "_Z7mangledv"} { gpu.return }
  gpu.func @hidden() kernel { gpu.return }
}

func.func @run(%x: memref<?xf32>, %s: !kl.stream, %e: !kl.event, %k: !kl.kernel<()>) -> i32 {
  %config = kl.configure grid(1) block(1) stream(%s)
  %status = kl.launch @kernels::@hidden<<<%config>>>() : () -> i32
  return %status : i32
}
func.func private @hidden_helper() { return }
func.func @two_results(%n: i32) -> (i32, i32) { return %n, %n : i32, i32 }
func.func @takes_config(%config: !kl.config) { return }
func.func @"a\0A#error b */ \\"() { return }
