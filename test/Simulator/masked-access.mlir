// Only the lanes of a vector that its mask enables touch memory. Each access
// starts at element 4 of 6.
// RUN: %cases %s %t sm_90 gfx942 | FileCheck %s --match-full-lines

!words = memref<6xi32>

gpu.module @kernels {
  gpu.func @load(%x: !words, %count: index) kernel {
    %c4 = arith.constant 4 : index
    %i7 = arith.constant 7 : i32
    %mask = vector.create_mask %count : vector<4xi1>
    %sevens = arith.constant dense<7> : vector<4xi32>
    %four = vector.maskedload %x[%c4], %mask, %sevens // <load>
        : !words, vector<4xi1>, vector<4xi32> into vector<4xi32>
    %value = vector.reduction <maxsi>, %four : vector<4xi32> into i32
    %is_seven = arith.cmpi eq, %value, %i7 : i32
    cf.assert %is_seven, "wrong value"
    gpu.return
  }

  gpu.func @store(%x: !words, %count: index) kernel {
    %c4 = arith.constant 4 : index
    %mask = vector.create_mask %count : vector<4xi1>
    %sevens = arith.constant dense<7> : vector<4xi32>
    vector.maskedstore %x[%c4], %mask, %sevens : !words, vector<4xi1>, vector<4xi32> // <store>
    gpu.return
  }

  gpu.func @gather(%x: !words, %count: index) kernel {
    %c4 = arith.constant 4 : index
    %i7 = arith.constant 7 : i32
    %mask = vector.create_mask %count : vector<4xi1>
    %sevens = arith.constant dense<7> : vector<4xi32>
    %offsets = arith.constant dense<[1, 0, 2, 3]> : vector<4xi32>
    %four = vector.gather %x[%c4][%offsets], %mask, %sevens // <gather>
        : !words, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
    %value = vector.reduction <maxsi>, %four : vector<4xi32> into i32
    %is_seven = arith.cmpi eq, %value, %i7 : i32
    cf.assert %is_seven, "wrong value"
    gpu.return
  }

  gpu.func @read(%x: !words, %at: index) kernel {
    %i7 = arith.constant 7 : i32
    %value = memref.load %x[%at] : !words
    %is_seven = arith.cmpi eq, %value, %i7 : i32
    cf.assert %is_seven, "wrong value"
    gpu.return
  }
}

// CHECK-LABEL: load_fits:
// CHECK-NEXT: silent
func.func @load_fits() {
  %c2 = arith.constant 2 : index
  %i7 = arith.constant 7 : i32
  %x = kl.alloc() : !words
  kl.memset %x, %i7 : !words, i32
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@load<<<%config>>>(%x, %c2) : (!words, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: load_past_end:
// CHECK-NEXT: <load>: error: out-of-bounds access to global memory
func.func @load_past_end() {
  %c3 = arith.constant 3 : index
  %i7 = arith.constant 7 : i32
  %x = kl.alloc() : !words
  kl.memset %x, %i7 : !words, i32
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@load<<<%config>>>(%x, %c3) : (!words, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: load_of_unwritten:
// CHECK-NEXT: <load>: error: read of global memory that nothing wrote
func.func @load_of_unwritten() {
  %c2 = arith.constant 2 : index
  %x = kl.alloc() : !words
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@load<<<%config>>>(%x, %c2) : (!words, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: store_counts_as_written:
// CHECK-NEXT: silent
func.func @store_counts_as_written() {
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %x = kl.alloc() : !words
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@store<<<%config>>>(%x, %c2) : (!words, index) -> ()
  kl.launch @kernels::@read<<<%config>>>(%x, %c5) : (!words, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: store_past_end:
// CHECK-NEXT: <store>: error: out-of-bounds access to global memory
func.func @store_past_end() {
  %c3 = arith.constant 3 : index
  %i7 = arith.constant 7 : i32
  %x = kl.alloc() : !words
  kl.memset %x, %i7 : !words, i32
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@store<<<%config>>>(%x, %c3) : (!words, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: gather_fits:
// CHECK-NEXT: silent
func.func @gather_fits() {
  %c2 = arith.constant 2 : index
  %i7 = arith.constant 7 : i32
  %x = kl.alloc() : !words
  kl.memset %x, %i7 : !words, i32
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@gather<<<%config>>>(%x, %c2) : (!words, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: gather_past_end:
// CHECK-NEXT: <gather>: error: out-of-bounds access to global memory
func.func @gather_past_end() {
  %c3 = arith.constant 3 : index
  %i7 = arith.constant 7 : i32
  %x = kl.alloc() : !words
  kl.memset %x, %i7 : !words, i32
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@gather<<<%config>>>(%x, %c3) : (!words, index) -> ()
  kl.synchronize
  return
}
