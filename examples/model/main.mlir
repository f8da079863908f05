// Reads an image as raw floats from standard input, and prints its logits.
// export.py joins this to the network.

func.func private @getchar() -> i32

func.func private @resnet18(memref<1x3x224x224xf32>, memref<1x1000xf32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %bytes = memref.alloc() : memref<602112xi8>
  %size = memref.dim %bytes, %c0 : memref<602112xi8>
  scf.for %i = %c0 to %size step %c1 {
    %next = func.call @getchar() : () -> i32
    %present = arith.cmpi sge, %next, %zero : i32
    cf.assert %present, "the input must be 3 x 224 x 224 floats"
    %byte = arith.trunci %next : i32 to i8
    memref.store %byte, %bytes[%i] : memref<602112xi8>
  }
  %image = memref.view %bytes[%c0][] : memref<602112xi8> to memref<1x3x224x224xf32>

  %logits = memref.alloc() : memref<1x1000xf32>
  func.call @resnet18(%image, %logits)
      : (memref<1x3x224x224xf32>, memref<1x1000xf32>) -> ()

  %classes = memref.dim %logits, %c1 : memref<1x1000xf32>
  scf.for %i = %c0 to %classes step %c1 {
    %logit = memref.load %logits[%c0, %i] : memref<1x1000xf32>
    vector.print %logit : f32
  }
  memref.dealloc %bytes : memref<602112xi8>
  memref.dealloc %logits : memref<1x1000xf32>
  return
}
