// The optimiser sees only placeholders for large variables. It must not fold loads
// from them, merge two of them, or split one up.

gpu.module @kernels {
  memref.global "private" constant @threes : memref<64x64xi32> = dense<3>
  memref.global "private" constant @fours : memref<64x64xi32> = dense<4>
  memref.global "private" @counts : memref<4096xi32> = dense<50>
  memref.global "private" @shared : memref<4096xi32> = dense<60>

  gpu.func @step() kernel {
    %c0 = arith.constant 0 : index
    %c63 = arith.constant 63 : index
    %threes = memref.get_global @threes : memref<64x64xi32>
    %fours = memref.get_global @fours : memref<64x64xi32>
    %counts = memref.get_global @counts : memref<4096xi32>
    %shared = memref.get_global @shared : memref<4096xi32>
    %three = memref.load %threes[%c0, %c0] : memref<64x64xi32>
    %four = memref.load %fours[%c63, %c63] : memref<64x64xi32>
    %count = memref.load %counts[%c63] : memref<4096xi32>
    %next = arith.addi %count, %three : i32
    memref.store %next, %counts[%c63] : memref<4096xi32>
    memref.store %next, %shared[%c0] : memref<4096xi32>
    gpu.printf "%d %d %d\n", %three, %four, %count : i32, i32, i32
    gpu.return
  }
}

memref.global "private" @copy : memref<4096xi32> = dense<70>
llvm.mlir.global private unnamed_addr constant @fives(dense<5> : tensor<4096xi32>) : !llvm.array<4096 x i32>

func.func @main() {
  %c0 = arith.constant 0 : index
  %copy = memref.get_global @copy : memref<4096xi32>
  %before = vector.load %copy[%c0] : memref<4096xi32>, vector<2xi32>
  vector.print %before : vector<2xi32>
  // OUT: ( 70, 70 )
  %fives = llvm.mlir.addressof @fives : !llvm.ptr
  %five = llvm.load %fives : !llvm.ptr -> i32
  vector.print %five : i32
  // OUT: 5

  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@step<<<%config>>>() : () -> ()
  kl.synchronize
  kl.launch @kernels::@step<<<%config>>>() : () -> ()
  // OUT: 3 4 50
  // OUT: 3 4 53
  %shared = kl.variable @kernels::@shared : memref<4096xi32>
  kl.memcpy %copy, %shared : memref<4096xi32>, memref<4096xi32>
  kl.synchronize
  %after = vector.load %copy[%c0] : memref<4096xi32>, vector<2xi32>
  vector.print %after : vector<2xi32>
  // OUT: ( 56, 60 )
  return
}
