// Work on two streams, or on the host, that touches the same bytes. Thread t of
// 32 touches byte first + t * step.
// RUN: %cases %s %t sm_90 gfx942 | FileCheck %s --match-full-lines

!bytes = memref<256xi8>

gpu.module @kernels {
  gpu.func @write(%x: !bytes, %first: index, %step: index) kernel {
    %b7 = arith.constant 7 : i8
    %thread = gpu.thread_id x
    %at = affine.apply affine_map<(t)[first, step] -> (first + t * step)>(%thread)[%first, %step]
    memref.store %b7, %x[%at] : !bytes // <write>
    gpu.return
  }

  gpu.func @read(%x: !bytes, %first: index, %step: index) kernel {
    %b0 = arith.constant 0 : i8
    %thread = gpu.thread_id x
    %at = affine.apply affine_map<(t)[first, step] -> (first + t * step)>(%thread)[%first, %step]
    %value = memref.load %x[%at] : !bytes // <read>
    %is_set = arith.cmpi ne, %value, %b0 : i8
    cf.assert %is_set, "wrong value"
    gpu.return
  }

  gpu.func @add(%x: !bytes, %first: index, %step: index) kernel {
    %b1 = arith.constant 1 : i8
    %thread = gpu.thread_id x
    %at = affine.apply affine_map<(t)[first, step] -> (first + t * step)>(%thread)[%first, %step]
    %old = memref.atomic_rmw addi %b1, %x[%at] : (i8, !bytes) -> i8 // <add>
    gpu.return
  }
}

func.func private @set_up() -> (!bytes, !kl.stream, !kl.stream) {
  %b1 = arith.constant 1 : i8
  %x = kl.alloc() : !bytes // <alloc>
  kl.memset %x, %b1 : !bytes, i8
  kl.synchronize
  %a = kl.stream_create
  %b = kl.stream_create
  return %x, %a, %b : !bytes, !kl.stream, !kl.stream
}

func.func private @write(%x: !bytes, %first: index, %step: index, %s: !kl.stream) {
  %config = kl.configure grid(1) block(32) stream(%s)
  kl.launch @kernels::@write<<<%config>>>(%x, %first, %step) : (!bytes, index, index) -> () // <launch-write>
  return
}

func.func private @read(%x: !bytes, %first: index, %step: index, %s: !kl.stream) {
  %config = kl.configure grid(1) block(32) stream(%s)
  kl.launch @kernels::@read<<<%config>>>(%x, %first, %step) : (!bytes, index, index) -> () // <launch-read>
  return
}

func.func private @add(%x: !bytes, %first: index, %step: index, %s: !kl.stream) {
  %config = kl.configure grid(1) block(32) stream(%s)
  kl.launch @kernels::@add<<<%config>>>(%x, %first, %step) : (!bytes, index, index) -> () // <launch-add>
  return
}

// CHECK-LABEL: read_after_write:
// CHECK-NEXT: <read>: error: race between streams
// CHECK-NEXT: read by kernel 'read', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-read>
// CHECK-NEXT: is not ordered after the write at <write> by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #1 at <launch-write>
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @read_after_write() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @read(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: write_after_read:
// CHECK-NEXT: <write>: error: race between streams
// CHECK-NEXT: write by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-write>
// CHECK-NEXT: is not ordered after the read at <read> by kernel 'read', block (0, 0, 0), thread (0, 0, 0), launched on stream #1 at <launch-read>
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @write_after_read() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @read(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @write(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: write_after_write:
// CHECK-NEXT: <write>: error: race between streams
// CHECK-NEXT: write by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-write>
// CHECK-NEXT: is not ordered after the write at <write> by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #1 at <launch-write>
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @write_after_write() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @write(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: atomic_after_read:
// CHECK-NEXT: <add>: error: race between streams
// CHECK-NEXT: atomic update by kernel 'add', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-add>
// CHECK-NEXT: is not ordered after the read at <read> by kernel 'read', block (0, 0, 0), thread (0, 0, 0), launched on stream #1 at <launch-read>
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @atomic_after_read() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @read(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @add(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: both_read:
// CHECK-NEXT: silent
func.func @both_read() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @read(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @read(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: both_atomic:
// CHECK-NEXT: silent
func.func @both_atomic() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @add(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @add(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: own_read_between:
// CHECK-NEXT: <write>: error: race between streams
// CHECK-NEXT: write by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-write>
// CHECK-NEXT: is not ordered after the read at <read> by kernel 'read', block (0, 0, 0), thread (0, 0, 0), launched on stream #1 at <launch-read>
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @own_read_between() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @read(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @read(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  call @write(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: one_stream:
// CHECK-NEXT: silent
func.func @one_stream() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @read(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: ordered_by_event:
// CHECK-NEXT: silent
func.func @ordered_by_event() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  %event = kl.event_create
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  kl.event_record %event stream(%a)
  kl.event_wait %event stream(%b)
  call @read(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: event_recorded_too_early:
// CHECK-NEXT: <read>: error: race between streams
// CHECK-NEXT: read by kernel 'read', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-read>
// CHECK-NEXT: is not ordered after the write at <write> by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #1 at <launch-write>
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @event_recorded_too_early() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  %event = kl.event_create
  kl.event_record %event stream(%a)
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  kl.event_wait %event stream(%b)
  call @read(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: event_awaited_too_early:
// CHECK-NEXT: <read>: error: race between streams
// CHECK-NEXT: read by kernel 'read', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-read>
// CHECK-NEXT: is not ordered after the write at <write> by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #1 at <launch-write>
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @event_awaited_too_early() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  %event = kl.event_create
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  kl.event_wait %event stream(%b)
  kl.event_record %event stream(%a)
  call @read(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: ordered_by_host:
// CHECK-NEXT: silent
func.func @ordered_by_host() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize stream(%a)
  call @read(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: host_waits_for_wrong_stream:
// CHECK-NEXT: <read>: error: race between streams
// CHECK-NEXT: read by kernel 'read', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-read>
// CHECK-NEXT: is not ordered after the write at <write> by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #1 at <launch-write>
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @host_waits_for_wrong_stream() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize stream(%b)
  call @read(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: destroying_is_no_wait:
// CHECK-NEXT: <read>: error: race between streams
// CHECK-NEXT: read by kernel 'read', block (0, 0, 0), thread (0, 0, 0), launched on stream #3 at <launch-read>
// CHECK-NEXT: is not ordered after the write at <write> by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #1 at <launch-write>
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @destroying_is_no_wait() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  kl.stream_destroy %a
  %later = kl.stream_create
  call @read(%x, %c0, %c4, %later) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: ordered_by_legacy_stream:
// CHECK-NEXT: silent
func.func @ordered_by_legacy_stream() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c128 = arith.constant 128 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  %legacy = kl.default_stream
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @write(%x, %c128, %c4, %legacy) : (!bytes, index, index, !kl.stream) -> ()
  call @read(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: disjoint_halves:
// CHECK-NEXT: silent
func.func @disjoint_halves() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c128 = arith.constant 128 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @write(%x, %c128, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: halves_share_a_byte:
// CHECK-NEXT: <write>: error: race between streams
// CHECK-NEXT: write by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-write>
// CHECK-NEXT: is not ordered after the write at <write> by kernel 'write', block (0, 0, 0), thread (31, 0, 0), launched on stream #1 at <launch-write>
// CHECK-NEXT: at byte 124 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @halves_share_a_byte() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c124 = arith.constant 124 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @write(%x, %c124, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: bytes_of_one_word:
// CHECK-NEXT: <read>: error: race between streams
// CHECK-NEXT: read by kernel 'read', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-read>
// CHECK-NEXT: is not ordered after the write at <write> by kernel 'write', block (0, 0, 0), thread (1, 0, 0), launched on stream #1 at <launch-write>
// CHECK-NEXT: at byte 1 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @bytes_of_one_word() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @write(%x, %c0, %c1, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @read(%x, %c1, %c1, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: interleaved_halves:
// CHECK-NEXT: silent
func.func @interleaved_halves() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @write(%x, %c0, %c2, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @write(%x, %c1, %c2, %b) : (!bytes, index, index, !kl.stream) -> ()
  call @read(%x, %c0, %c2, %a) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// The second stream's bytes must not hide the first's in the same word.
// CHECK-LABEL: interleaved_then_crossed:
// CHECK-NEXT: <read>: error: race between streams
// CHECK-NEXT: read by kernel 'read', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-read>
// CHECK-NEXT: is not ordered after the write at <write> by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #1 at <launch-write>
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @interleaved_then_crossed() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @write(%x, %c0, %c2, %a) : (!bytes, index, index, !kl.stream) -> ()
  call @write(%x, %c1, %c2, %b) : (!bytes, index, index, !kl.stream) -> ()
  call @read(%x, %c0, %c2, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: copy_on_other_stream:
// CHECK-NEXT: <copy>: error: race between streams
// CHECK-NEXT: read by the copy on stream #2
// CHECK-NEXT: is not ordered after the write at <write> by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #1 at <launch-write>
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @copy_on_other_stream() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  %host = memref.alloc() : !bytes
  call @write(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  kl.memcpy %host, %x stream(%b) : !bytes, !bytes // <copy>
  kl.synchronize
  return
}

// CHECK-LABEL: fill_on_other_stream:
// CHECK-NEXT: <read>: error: race between streams
// CHECK-NEXT: read by kernel 'read', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-read>
// CHECK-NEXT: is not ordered after the write at <fill> by the fill on stream #1
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @fill_on_other_stream() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %b2 = arith.constant 2 : i8
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  kl.memset %x, %b2 stream(%a) : !bytes, i8 // <fill>
  call @read(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: free_on_other_stream:
// CHECK-NEXT: <free>: error: race between streams
// CHECK-NEXT: write by the release on stream #2
// CHECK-NEXT: is not ordered after the read at <read> by kernel 'read', block (0, 0, 0), thread (0, 0, 0), launched on stream #1 at <launch-read>
func.func @free_on_other_stream() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  call @read(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  kl.free %x stream(%b) : !bytes // <free>
  kl.synchronize
  return
}

// CHECK-LABEL: free_after_event:
// CHECK-NEXT: silent
func.func @free_after_event() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  %event = kl.event_create
  call @read(%x, %c0, %c4, %a) : (!bytes, index, index, !kl.stream) -> ()
  kl.event_record %event stream(%a)
  kl.event_wait %event stream(%b)
  kl.free %x stream(%b) : !bytes
  kl.synchronize
  return
}

// CHECK-LABEL: allocation_on_other_stream:
// CHECK-NEXT: <write>: error: race between streams
// CHECK-NEXT: write of 1 byte{{s?}} by kernel 'write', block (0, 0, 0), thread (0, 0, 0), launched on stream #2 at <launch-write>
// CHECK-NEXT: is not ordered after the allocation of buffer #1 (256 bytes, allocated at <late>)
func.func @allocation_on_other_stream() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %a = kl.stream_create
  %b = kl.stream_create
  %x = kl.alloc() stream(%a) : !bytes // <late>
  call @write(%x, %c0, %c4, %b) : (!bytes, index, index, !kl.stream) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: host_reads_too_early:
// CHECK-NEXT: <host>: error: race between the host and a stream
// CHECK-NEXT: read by the host
// CHECK-NEXT: is not ordered after the write at <download> by the copy on stream #1
// CHECK-NEXT: at byte 5 of {{.*}}
func.func @host_reads_too_early() {
  %c5 = arith.constant 5 : index
  %b0 = arith.constant 0 : i8
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  %host = memref.alloc() : !bytes
  kl.memcpy %host, %x stream(%a) : !bytes, !bytes // <download>
  kl.synchronize stream(%b)
  %value = memref.load %host[%c5] : !bytes // <host>
  %is_set = arith.cmpi ne, %value, %b0 : i8
  cf.assert %is_set, "wrong value"
  return
}

// CHECK-LABEL: host_reads_after_wait:
// CHECK-NEXT: silent
func.func @host_reads_after_wait() {
  %c5 = arith.constant 5 : index
  %b0 = arith.constant 0 : i8
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  %host = memref.alloc() : !bytes
  kl.memcpy %host, %x stream(%a) : !bytes, !bytes
  kl.synchronize stream(%a)
  %value = memref.load %host[%c5] : !bytes
  %is_set = arith.cmpi ne, %value, %b0 : i8
  cf.assert %is_set, "wrong value"
  return
}

// CHECK-LABEL: host_waits_through_event:
// CHECK-NEXT: silent
func.func @host_waits_through_event() {
  %c5 = arith.constant 5 : index
  %b0 = arith.constant 0 : i8
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  %host = memref.alloc() : !bytes
  %event = kl.event_create
  kl.memcpy %host, %x stream(%a) : !bytes, !bytes
  kl.event_record %event stream(%a)
  kl.event_wait %event stream(%b)
  kl.synchronize stream(%b)
  %value = memref.load %host[%c5] : !bytes
  %is_set = arith.cmpi ne, %value, %b0 : i8
  cf.assert %is_set, "wrong value"
  return
}

// CHECK-LABEL: upload_of_pending_download:
// CHECK-NEXT: <upload>: error: race between {{.*}}
func.func @upload_of_pending_download() {
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  %host = memref.alloc() : !bytes
  %y = kl.alloc() stream(%b) : !bytes
  kl.memcpy %host, %x stream(%a) : !bytes, !bytes
  kl.memcpy %y, %host stream(%b) : !bytes, !bytes // <upload>
  kl.synchronize
  return
}

// CHECK-LABEL: upload_after_download:
// CHECK-NEXT: silent
func.func @upload_after_download() {
  %x, %a, %b = call @set_up() : () -> (!bytes, !kl.stream, !kl.stream)
  %host = memref.alloc() : !bytes
  %y = kl.alloc() stream(%a) : !bytes
  kl.memcpy %host, %x stream(%a) : !bytes, !bytes
  kl.memcpy %y, %host stream(%a) : !bytes, !bytes
  kl.synchronize
  return
}
