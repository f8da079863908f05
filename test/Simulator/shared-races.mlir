// Races on shared memory between warps, and the ways to avoid them.
// RUN: %cases %s %t sm_90 gfx942 gfx1100 | FileCheck %s --match-full-lines

#shared = #gpu.address_space<workgroup>
!words = memref<128xi32, #shared>
!bytes = memref<128xi8, #shared>

gpu.module @kernels {
  gpu.func @raw(%syncs: i1) workgroup(%x: !words) kernel {
    %c64 = arith.constant 64 : index
    %i0 = arith.constant 0 : i32
    %i64 = arith.constant 64 : i32
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    %other = arith.xori %thread, %c64 : index
    memref.store %i0, %x[%thread] : !words
    gpu.barrier
    %is_low = arith.cmpi ult, %thread, %c64 : index
    scf.if %is_low {
      memref.store %number, %x[%thread] : !words // <raw-write>
    }
    scf.if %syncs {
      gpu.barrier
    }
    %value = memref.load %x[%other] : !words // <raw-read>
    %is_small = arith.cmpi ult, %value, %i64 : i32
    cf.assert %is_small, "wrong value"
    gpu.return
  }

  gpu.func @war(%syncs: i1) workgroup(%x: !words) kernel {
    %c127 = arith.constant 127 : index
    %i0 = arith.constant 0 : i32
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    memref.store %i0, %x[%thread] : !words
    gpu.barrier
    %value = memref.load %x[%c127] : !words // <war-read>
    scf.if %syncs {
      gpu.barrier
    }
    %sum = arith.addi %value, %number : i32
    memref.store %sum, %x[%thread] : !words // <war-write>
    gpu.return
  }

  gpu.func @waw(%agrees: i1) workgroup(%x: !words) kernel {
    %c3 = arith.constant 3 : index
    %i1 = arith.constant 1 : i32
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    %value = arith.select %agrees, %i1, %number : i32
    memref.store %value, %x[%c3] : !words // <waw>
    gpu.return
  }

  // The last thread's own store must not hide those of the others.
  gpu.func @flag_then_clear(%syncs: i1) workgroup(%x: !words) kernel {
    %c0 = arith.constant 0 : index
    %c127 = arith.constant 127 : index
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %thread = gpu.thread_id x
    memref.store %i1, %x[%c0] : !words // <set>
    scf.if %syncs {
      gpu.barrier
    }
    %is_last = arith.cmpi eq, %thread, %c127 : index
    scf.if %is_last {
      memref.store %i0, %x[%c0] : !words // <clear>
    }
    gpu.return
  }

  gpu.func @bytes(%spread: index) workgroup(%x: !bytes) kernel {
    %thread = gpu.thread_id x
    %at = arith.remui %thread, %spread : index
    %number = arith.index_cast %thread : index to i8
    memref.store %number, %x[%at] : !bytes // <byte>
    gpu.return
  }

  gpu.func @mixed(%syncs: i1) kernel {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %c127 = arith.constant 127 : index
    %i0 = arith.constant 0 : i32
    %b1 = arith.constant 1 : i8
    %thread = gpu.thread_id x
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #shared>
    %word = memref.view %bytes[%c0][] : memref<?xi8, #shared> to memref<i32, #shared>
    %is_first = arith.cmpi eq, %thread, %c0 : index
    scf.if %is_first {
      memref.store %i0, %word[] : memref<i32, #shared> // <word>
    }
    scf.if %syncs {
      gpu.barrier
    }
    %is_last = arith.cmpi eq, %thread, %c127 : index
    scf.if %is_last {
      memref.store %b1, %bytes[%c3] : memref<?xi8, #shared> // <part>
    }
    gpu.return
  }

  gpu.func @count(%syncs: i1) workgroup(%x: !words) kernel {
    %c0 = arith.constant 0 : index
    %c127 = arith.constant 127 : index
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %thread = gpu.thread_id x
    memref.store %i0, %x[%thread] : !words
    gpu.barrier
    %old = memref.atomic_rmw addi %i1, %x[%c0] : (i32, !words) -> i32 // <count>
    scf.if %syncs {
      gpu.barrier
    }
    %is_last = arith.cmpi eq, %thread, %c127 : index
    scf.if %is_last {
      %total = memref.load %x[%c0] : !words // <total>
      %is_counted = arith.cmpi ne, %total, %i0 : i32
      cf.assert %is_counted, "wrong value"
    }
    gpu.return
  }

  gpu.func @plain_count() workgroup(%x: !words) kernel {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %thread = gpu.thread_id x
    memref.store %i0, %x[%thread] : !words
    gpu.barrier
    %old = memref.load %x[%c0] : !words
    %new = arith.addi %old, %i1 : i32
    memref.store %new, %x[%c0] : !words
    gpu.return
  }

  gpu.func @exchange_loop() workgroup(%x: !words) kernel {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %i2 = arith.constant 2 : i32
    %i256 = arith.constant 256 : i32
    %thread = gpu.thread_id x
    memref.store %i0, %x[%thread] : !words
    gpu.barrier
    %old = memref.generic_atomic_rmw %x[%c0] : !words {
  ^update(%current: i32):
      %new = arith.addi %current, %i2 : i32
      memref.atomic_yield %new : i32
    }
    gpu.barrier
    %total = memref.load %x[%c0] : !words
    %is_right = arith.cmpi eq, %total, %i256 : i32
    cf.assert %is_right, "wrong value"
    gpu.return
  }

  // An atomic hands out the slots, but does not order the stores to them.
  gpu.func @ticket(%is_unique: i1) workgroup(%x: !words, %queue: !words) kernel {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    memref.store %i0, %x[%thread] : !words
    gpu.barrier
    %ticket = memref.atomic_rmw addi %i1, %x[%c0] : (i32, !words) -> i32
    %halved = arith.shrui %ticket, %i1 : i32
    %slot = arith.select %is_unique, %ticket, %halved : i32
    %at = arith.index_cast %slot : i32 to index
    memref.store %number, %queue[%at] : !words // <queue>
    gpu.return
  }

  // A tiled loop needs a second barrier before it refills the tile.
  gpu.func @rounds(%syncs: i1) workgroup(%x: !words) kernel {
    %c64 = arith.constant 64 : index
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %i3 = arith.constant 3 : i32
    %thread = gpu.thread_id x
    %other = arith.xori %thread, %c64 : index
    scf.for %round = %i0 to %i3 step %i1 : i32 {
      memref.store %round, %x[%thread] : !words // <refill>
      gpu.barrier
      %value = memref.load %x[%other] : !words // <use>
      %is_right = arith.cmpi eq, %value, %round : i32
      cf.assert %is_right, "wrong value"
      scf.if %syncs {
        gpu.barrier
      }
    }
    gpu.return
  }

  llvm.mlir.global internal @lock() {addr_space = 3 : i32} : i32

  gpu.func @locked() workgroup(%x: !words) kernel {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %i128 = arith.constant 128 : i32
    %thread = gpu.thread_id x
    %lock = llvm.mlir.addressof @lock : !llvm.ptr<3>
    llvm.store %i0, %lock : i32, !llvm.ptr<3>
    memref.store %i0, %x[%thread] : !words
    gpu.barrier
    cf.br ^try
  ^try:
    %pair = llvm.cmpxchg %lock, %i0, %i1 acquire monotonic : !llvm.ptr<3>, i32
    %won = llvm.extractvalue %pair[1] : !llvm.struct<(i32, i1)>
    cf.cond_br %won, ^inside, ^try
  ^inside:
    %old = memref.load %x[%c0] : !words
    %new = arith.addi %old, %i1 : i32
    memref.store %new, %x[%c0] : !words
    llvm.store %i0, %lock atomic release {alignment = 4} : i32, !llvm.ptr<3>
    gpu.barrier
    %total = memref.load %x[%c0] : !words
    %is_right = arith.cmpi eq, %total, %i128 : i32
    cf.assert %is_right, "wrong value"
    gpu.return
  }

  gpu.func @message(%fences: i1) workgroup(%x: !words) kernel {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %i7 = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %lock = llvm.mlir.addressof @lock : !llvm.ptr<3>
    llvm.store %i0, %lock : i32, !llvm.ptr<3>
    memref.store %i0, %x[%thread] : !words
    gpu.barrier
    %is_sender = arith.cmpi eq, %thread, %c64 : index
    scf.if %is_sender {
      memref.store %i7, %x[%c0] : !words // <send>
      scf.if %fences {
        llvm.fence release
      }
      llvm.store volatile %i1, %lock : i32, !llvm.ptr<3>
    }
    %is_first = arith.cmpi eq, %thread, %c0 : index
    cf.cond_br %is_first, ^poll, ^done
  ^poll:
    %flag = llvm.load volatile %lock : !llvm.ptr<3> -> i32
    %is_set = arith.cmpi ne, %flag, %i0 : i32
    cf.cond_br %is_set, ^receive, ^poll
  ^receive:
    llvm.fence acquire
    %value = memref.load %x[%c0] : !words // <receive>
    %is_right = arith.cmpi eq, %value, %i7 : i32
    cf.assert %is_right, "wrong value"
    cf.br ^done
  ^done:
    gpu.return
  }
}

// CHECK-LABEL: read_after_write:
// CHECK-NEXT: <raw-read>: error: race on shared memory
// CHECK-NEXT: read of 4 bytes by kernel 'raw', block (0, 0, 0), thread (64, 0, 0)
// CHECK-NEXT: is not ordered after the write at <raw-write> by kernel 'raw', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at byte 0 of {{.*}} (512 bytes{{.*}})
func.func @read_after_write() {
  %false = arith.constant false
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@raw<<<%config>>>(%false) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: read_after_barrier:
// CHECK-NEXT: silent
func.func @read_after_barrier() {
  %true = arith.constant true
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@raw<<<%config>>>(%true) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: write_after_read:
// CHECK-NEXT: <war-write>: error: race on shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'war', block (0, 0, 0), thread (127, 0, 0)
// CHECK-NEXT: is not ordered after the read at <war-read> by kernel 'war', block (0, 0, 0), thread ({{[0-9]+}}, 0, 0)
// CHECK-NEXT: at byte 508 of {{.*}} ({{[0-9]+}} bytes, declared at {{.*}})
func.func @write_after_read() {
  %false = arith.constant false
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@war<<<%config>>>(%false) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: write_after_barrier:
// CHECK-NEXT: silent
func.func @write_after_barrier() {
  %true = arith.constant true
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@war<<<%config>>>(%true) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: write_after_write:
// CHECK-NEXT: <waw>: error: race on shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'waw', block (0, 0, 0), thread (1, 0, 0)
// CHECK-NEXT: is not ordered after the write at <waw> by kernel 'waw', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at byte 12 of {{.*}} ({{[0-9]+}} bytes, declared at {{.*}})
func.func @write_after_write() {
  %false = arith.constant false
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@waw<<<%config>>>(%false) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: all_store_one_value:
// CHECK-NEXT: silent
func.func @all_store_one_value() {
  %true = arith.constant true
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@waw<<<%config>>>(%true) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: clear_after_set:
// CHECK-NEXT: <clear>: error: race on shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'flag_then_clear', block (0, 0, 0), thread (127, 0, 0)
// CHECK-NEXT: is not ordered after the write at <set> by kernel 'flag_then_clear', block (0, 0, 0), thread ({{[0-9]+}}, 0, 0)
// CHECK-NEXT: at byte 0 of {{.*}} ({{[0-9]+}} bytes, declared at {{.*}})
func.func @clear_after_set() {
  %false = arith.constant false
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@flag_then_clear<<<%config>>>(%false) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: clear_after_barrier:
// CHECK-NEXT: silent
func.func @clear_after_barrier() {
  %true = arith.constant true
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@flag_then_clear<<<%config>>>(%true) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: one_byte_twice:
// CHECK-NEXT: <byte>: error: race on shared memory
// CHECK-NEXT: write of 1 byte{{s?}} by kernel 'bytes', block (0, 0, 0), thread (127, 0, 0)
// CHECK-NEXT: is not ordered after the write at <byte> by kernel 'bytes', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at byte 0 of {{.*}} (128 bytes{{.*}})
func.func @one_byte_twice() {
  %c127 = arith.constant 127 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@bytes<<<%config>>>(%c127) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: bytes_of_one_word:
// CHECK-NEXT: silent
func.func @bytes_of_one_word() {
  %c128 = arith.constant 128 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@bytes<<<%config>>>(%c128) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: byte_within_word:
// CHECK-NEXT: <part>: error: race on shared memory
// CHECK-NEXT: write of 1 byte{{s?}} by kernel 'mixed', block (0, 0, 0), thread (127, 0, 0)
// CHECK-NEXT: is not ordered after the write at <word> by kernel 'mixed', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at byte 3 of {{.*}} (4 bytes{{.*}})
func.func @byte_within_word() {
  %false = arith.constant false
  %config = kl.configure grid(2) block(128) shared(4)
  kl.launch @kernels::@mixed<<<%config>>>(%false) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: byte_after_barrier:
// CHECK-NEXT: silent
func.func @byte_after_barrier() {
  %true = arith.constant true
  %config = kl.configure grid(2) block(128) shared(4)
  kl.launch @kernels::@mixed<<<%config>>>(%true) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: read_among_atomics:
// CHECK-NEXT: <total>: error: race on shared memory
// CHECK-NEXT: read of 4 bytes by kernel 'count', block (0, 0, 0), thread (127, 0, 0)
// CHECK-NEXT: is not ordered after the atomic update at <count> by kernel 'count', block (0, 0, 0), thread ({{[0-9]+}}, 0, 0)
// CHECK-NEXT: at byte 0 of {{.*}} ({{[0-9]+}} bytes, declared at {{.*}})
func.func @read_among_atomics() {
  %false = arith.constant false
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@count<<<%config>>>(%false) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: read_after_atomics:
// CHECK-NEXT: silent
func.func @read_after_atomics() {
  %true = arith.constant true
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@count<<<%config>>>(%true) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: count_without_atomics:
// CHECK-NEXT: {{.*}}: error: race on shared memory
func.func @count_without_atomics() {
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@plain_count<<<%config>>>() : () -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: count_by_exchange:
// CHECK-NEXT: silent
func.func @count_by_exchange() {
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@exchange_loop<<<%config>>>() : () -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: shared_tickets:
// CHECK-NEXT: <queue>: error: race on shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'ticket', block (0, 0, 0), thread ({{[0-9]+}}, 0, 0)
// CHECK-NEXT: is not ordered after the write at <queue> by kernel 'ticket', block (0, 0, 0), thread ({{[0-9]+}}, 0, 0)
// CHECK-NEXT: at byte 0 of {{.*}} ({{[0-9]+}} bytes, declared at {{.*}})
func.func @shared_tickets() {
  %false = arith.constant false
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@ticket<<<%config>>>(%false) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: own_tickets:
// CHECK-NEXT: silent
func.func @own_tickets() {
  %true = arith.constant true
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@ticket<<<%config>>>(%true) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: refill_too_early:
// CHECK-NEXT: <{{refill|use}}>: error: race on shared memory
func.func @refill_too_early() {
  %false = arith.constant false
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@rounds<<<%config>>>(%false) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: refill_after_barrier:
// CHECK-NEXT: silent
func.func @refill_after_barrier() {
  %true = arith.constant true
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@rounds<<<%config>>>(%true) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: count_under_lock:
// CHECK-NEXT: silent
func.func @count_under_lock() {
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@locked<<<%config>>>() : () -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: message_without_fence:
// CHECK-NEXT: <receive>: error: race on shared memory
// CHECK-NEXT: read of 4 bytes by kernel 'message', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: is not ordered after the write at <send> by kernel 'message', block (0, 0, 0), thread (64, 0, 0)
// CHECK-NEXT: at byte 0 of {{.*}} ({{[0-9]+}} bytes, declared at {{.*}})
func.func @message_without_fence() {
  %false = arith.constant false
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@message<<<%config>>>(%false) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: message_with_fence:
// CHECK-NEXT: silent
func.func @message_with_fence() {
  %true = arith.constant true
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@message<<<%config>>>(%true) : (i1) -> ()
  kl.synchronize
  return
}
