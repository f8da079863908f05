// Describing memory to the runtime.

llvm.func @gpuRuntimeHostRegister(!llvm.ptr, i64, i32) -> i32
llvm.func @gpuRuntimeHostGetDevicePointer(!llvm.ptr, !llvm.ptr, i32) -> i32
llvm.func @gpuRuntimeGetDevice(!llvm.ptr) -> i32
llvm.func @gpuRuntimeSetDevice(i32) -> i32
llvm.func @gpuRuntimeHostUnregister(!llvm.ptr) -> i32
llvm.func @gpuRuntimeGetDriverEntryPointByVersion(!llvm.ptr, !llvm.ptr, i32, i64,
    !llvm.ptr) -> i32

// Registers or unregisters the bytes from a memref's first element to its last.
llvm.func internal @kl.change_registration(%rank: i64, %descriptor: !llvm.ptr,
    %element_bytes: i64, %registers: i1) -> i32 {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %success = llvm.mlir.constant(0 : i32) : i32
  %mapped_at = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
  %data_at = llvm.getelementptr %descriptor[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %offset_at = llvm.getelementptr %descriptor[2] : (!llvm.ptr) -> !llvm.ptr, i64
  %sizes = llvm.getelementptr %descriptor[3] : (!llvm.ptr) -> !llvm.ptr, i64
  %strides = llvm.getelementptr %sizes[%rank] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  llvm.br ^dims(%zero, %one : i64, i64)
^dims(%dim: i64, %span: i64):
  %more = llvm.icmp "ult" %dim, %rank : i64
  llvm.cond_br %more, ^widen, ^measured
^widen:
  %size_at = llvm.getelementptr %sizes[%dim] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %stride_at = llvm.getelementptr %strides[%dim] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %size = llvm.load %size_at : !llvm.ptr -> i64
  %stride = llvm.load %stride_at : !llvm.ptr -> i64
  %last = llvm.sub %size, %one : i64
  %reach = llvm.mul %last, %stride : i64
  %wider = llvm.add %span, %reach : i64
  %next = llvm.add %dim, %one : i64
  %is_empty = llvm.icmp "eq" %size, %zero : i64
  llvm.cond_br %is_empty, ^done(%success : i32), ^dims(%next, %wider : i64, i64)
^measured:
  %data = llvm.load %data_at : !llvm.ptr -> !llvm.ptr
  %offset = llvm.load %offset_at : !llvm.ptr -> i64
  %skipped = llvm.mul %offset, %element_bytes : i64
  %first = llvm.getelementptr %data[%skipped] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.cond_br %registers, ^register, ^unregister
^register:
  %bytes = llvm.mul %span, %element_bytes : i64
  %no_flags = llvm.mlir.constant(0 : i32) : i32
  %registered = llvm.call @gpuRuntimeHostRegister(%first, %bytes, %no_flags)
      : (!llvm.ptr, i64, i32) -> i32
  %is_registered = llvm.icmp "eq" %registered, %success : i32
  llvm.cond_br %is_registered, ^locate, ^done(%registered : i32)
^locate:
  // Kernels get the host's address, and some systems map it at another.
  llvm.store %first, %mapped_at : !llvm.ptr, !llvm.ptr
  %located = llvm.call @gpuRuntimeHostGetDevicePointer(%mapped_at, %first, %no_flags)
      : (!llvm.ptr, !llvm.ptr, i32) -> i32
  %mapped = llvm.load %mapped_at : !llvm.ptr -> !llvm.ptr
  %is_in_place = llvm.icmp "eq" %mapped, %first : !llvm.ptr
  llvm.cond_br %is_in_place, ^done(%located : i32), ^refuse
^refuse:
  %undone = llvm.call @gpuRuntimeHostUnregister(%first) : (!llvm.ptr) -> i32
  %not_supported = llvm.mlir.constant(801 : i32) : i32
  llvm.br ^done(%not_supported : i32)
^unregister:
  %unregistered = llvm.call @gpuRuntimeHostUnregister(%first) : (!llvm.ptr) -> i32
  llvm.br ^done(%unregistered : i32)
^done(%status: i32):
  llvm.return %status : i32
}

llvm.mlir.global private constant @kl.encoder_name("cuTensorMapEncodeTiled\00")
llvm.mlir.global private @kl.encoder(#llvm.zero) {alignment = 8 : i64} : !llvm.ptr

// The driver's function that builds a TMA descriptor, or null. The runtime has
// none, and looking it up spares programs from linking the driver.
llvm.func internal @kl.find_encoder() -> !llvm.ptr {
  %null = llvm.mlir.zero : !llvm.ptr
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  // The driver needs a context, which the runtime gives a thread only on use.
  llvm.store %null, %slot : !llvm.ptr, !llvm.ptr
  %asked = llvm.call @gpuRuntimeGetDevice(%slot) : (!llvm.ptr) -> i32
  %device = llvm.load %slot : !llvm.ptr -> i32
  %bound = llvm.call @gpuRuntimeSetDevice(%device) : (i32) -> i32
  %cache = llvm.mlir.addressof @kl.encoder : !llvm.ptr
  %known = llvm.load %cache atomic monotonic {alignment = 8 : i64}
      : !llvm.ptr -> !llvm.ptr
  %is_unknown = llvm.icmp "eq" %known, %null : !llvm.ptr
  llvm.cond_br %is_unknown, ^find, ^done(%known : !llvm.ptr)
^find:
  %name = llvm.mlir.addressof @kl.encoder_name : !llvm.ptr
  %version = llvm.mlir.constant(12000 : i32) : i32
  %no_flags = llvm.mlir.constant(0 : i64) : i64
  llvm.store %null, %slot : !llvm.ptr, !llvm.ptr
  %status = llvm.call @gpuRuntimeGetDriverEntryPointByVersion(%name, %slot,
      %version, %no_flags, %null)
      : (!llvm.ptr, !llvm.ptr, i32, i64, !llvm.ptr) -> i32
  %found = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  llvm.store %found, %cache atomic monotonic {alignment = 8 : i64}
      : !llvm.ptr, !llvm.ptr
  llvm.br ^done(%found : !llvm.ptr)
^done(%encoder: !llvm.ptr):
  llvm.return %encoder : !llvm.ptr
}
