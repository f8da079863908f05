// An `llvm.atomicrmw` with no scope has the whole system's.

gpu.module @kernels {
  gpu.func @update(%buffer: memref<10xi32>, %five: i32) kernel {
    %address = memref.extract_aligned_pointer_as_index %buffer : memref<10xi32> -> index
    %bits = arith.index_cast %address : index to i64
    %cells = llvm.inttoptr %bits : i64 to !llvm.ptr
    %at0 = llvm.getelementptr %cells[0] : (!llvm.ptr) -> !llvm.ptr, i32
    %old0 = llvm.atomicrmw add %at0, %five monotonic : !llvm.ptr, i32
    %at1 = llvm.getelementptr %cells[1] : (!llvm.ptr) -> !llvm.ptr, i32
    %old1 = llvm.atomicrmw sub %at1, %five monotonic : !llvm.ptr, i32
    %at2 = llvm.getelementptr %cells[2] : (!llvm.ptr) -> !llvm.ptr, i32
    %old2 = llvm.atomicrmw _and %at2, %five monotonic : !llvm.ptr, i32
    %at3 = llvm.getelementptr %cells[3] : (!llvm.ptr) -> !llvm.ptr, i32
    %old3 = llvm.atomicrmw _or %at3, %five monotonic : !llvm.ptr, i32
    %at4 = llvm.getelementptr %cells[4] : (!llvm.ptr) -> !llvm.ptr, i32
    %old4 = llvm.atomicrmw _xor %at4, %five monotonic : !llvm.ptr, i32
    %at5 = llvm.getelementptr %cells[5] : (!llvm.ptr) -> !llvm.ptr, i32
    %old5 = llvm.atomicrmw xchg %at5, %five monotonic : !llvm.ptr, i32
    %at6 = llvm.getelementptr %cells[6] : (!llvm.ptr) -> !llvm.ptr, i32
    %old6 = llvm.atomicrmw max %at6, %five monotonic : !llvm.ptr, i32
    %at7 = llvm.getelementptr %cells[7] : (!llvm.ptr) -> !llvm.ptr, i32
    %old7 = llvm.atomicrmw min %at7, %five monotonic : !llvm.ptr, i32
    %at8 = llvm.getelementptr %cells[8] : (!llvm.ptr) -> !llvm.ptr, i32
    %old8 = llvm.atomicrmw umax %at8, %five monotonic : !llvm.ptr, i32
    %at9 = llvm.getelementptr %cells[9] : (!llvm.ptr) -> !llvm.ptr, i32
    %old9 = llvm.atomicrmw umin %at9, %five monotonic : !llvm.ptr, i32
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %first = arith.constant dense<[7, 7, 7, 8, 7, 7, -7, -7, -7, -7]> : vector<10xi32>
  %cells = kl.alloc() managed : memref<10xi32>
  vector.store %first, %cells[%c0] : memref<10xi32>, vector<10xi32>
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@update<<<%config>>>(%cells, %five) : (memref<10xi32>, i32) -> ()
  kl.synchronize
  %last = vector.load %cells[%c0] : memref<10xi32>, vector<10xi32>
  vector.print %last : vector<10xi32>
  return
}
// OUT: ( 12, 2, 5, 13, 2, 5, 5, -7, -7, 5 )
