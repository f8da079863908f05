// C++ launches these kernels, and reads and writes these variables.

!terms = !llvm.struct<(i8, array<5 x i32>, f64)>

gpu.module @kernels {
  memref.global @launches : memref<i32> = dense<40> {kl.export}
  memref.global @offsets : memref<4xi32, 4> = dense<0> {kl.export = "lane_offsets"}

  gpu.func @count() kernel {
    %one = arith.constant 1 : i32
    %launches = memref.get_global @launches : memref<i32>
    %old = memref.atomic_rmw addi %one, %launches[] : (i32, memref<i32>) -> i32
    gpu.return
  }

  gpu.func @fill(%x: memref<?xi32>, %step: i16) kernel {
    %c0 = arith.constant 0 : index
    %id = gpu.global_id x
    %size = memref.dim %x, %c0 : memref<?xi32>
    %in_range = arith.cmpi ult, %id, %size : index
    scf.if %in_range {
      %offsets = memref.get_global @offsets : memref<4xi32, 4>
      %offset = memref.load %offsets[%id] : memref<4xi32, 4>
      %number = arith.index_cast %id : index to i32
      %wide = arith.extsi %step : i16 to i32
      %product = arith.muli %number, %wide : i32
      %value = arith.addi %product, %offset : i32
      memref.store %value, %x[%id] : memref<?xi32>
    }
    gpu.return
  }

  // shapes::add(int *, shapes::Terms, bool)
  gpu.func @add(%x: memref<4xi32>, %terms: !llvm.ptr {llvm.byval = !terms}, %negates: i1) kernel
      attributes {kl.export = "_ZN6shapes3addEPiNS_5TermsEb"} {
    %id = gpu.thread_id x
    %number = arith.index_cast %id : index to i32
    %at = llvm.getelementptr %terms[0, 1, %number] : (!llvm.ptr, i32) -> !llvm.ptr, !terms
    %term = llvm.load %at : !llvm.ptr -> i32
    %old = memref.load %x[%id] : memref<4xi32>
    %sum = arith.addi %old, %term : i32
    %difference = arith.subi %old, %term : i32
    %new = arith.select %negates, %difference, %sum : i32
    memref.store %new, %x[%id] : memref<4xi32>
    gpu.return
  }

  // Reverses four values through the end of the dynamic shared memory.
  gpu.func @reverse(%x: memref<4xi32>, %at: index) kernel {
    %c3 = arith.constant 3 : index
    %id = gpu.thread_id x
    %mirror = arith.subi %c3, %id : index
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %staged = memref.view %bytes[%at][] : memref<?xi8, #gpu.address_space<workgroup>> to memref<4xi32, #gpu.address_space<workgroup>>
    %own = memref.load %x[%id] : memref<4xi32>
    memref.store %own, %staged[%id] : memref<4xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %other = memref.load %staged[%mirror] : memref<4xi32, #gpu.address_space<workgroup>>
    memref.store %other, %x[%id] : memref<4xi32>
    gpu.return
  }

  gpu.func @unpack(%x: memref<4xi32>, %pair: vector<2xi32>, %quad: vector<4xf32>) kernel {
    %c0 = arith.constant 0 : index
    %whole = arith.fptosi %quad : vector<4xf32> to vector<4xi32>
    %mixed = vector.shuffle %pair, %whole [0, 1, 2, 5] : vector<2xi32>, vector<4xi32>
    vector.store %mixed, %x[%c0] : memref<4xi32>, vector<4xi32>
    gpu.return
  }
}

func.func @launch_given(%kernel: !kl.kernel<()>, %blocks: index, %s: !kl.stream) -> i32 {
  %config = kl.configure grid(%blocks) block(1) stream(%s)
  %status = kl.launch %kernel<<<%config>>>() : () -> i32
  return %status : i32
}

// OUT: fill: 100 198 296 394
// OUT: add: 99 196 293 390
// OUT: reverse: 390 293 196 99
// OUT: unpack: 5 6 7 10
// OUT: by key: 100 207 314 421
// OUT: launches: 58
// OUT: too many threads: refused
