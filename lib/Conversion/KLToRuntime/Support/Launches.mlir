// Registering and launching kernels.

llvm.func @gpuRuntimeGetDevice(!llvm.ptr) -> i32
llvm.func @gpuRuntimeDeviceGetAttribute(!llvm.ptr, i32, i32) -> i32
llvm.func @gpuRuntimeFuncGetAttributes(!llvm.ptr, !llvm.ptr) -> i32
llvm.func @gpuRuntimeFuncSetAttribute(!llvm.ptr, i32, i32) -> i32
llvm.func @gpuRuntimeLaunchKernelExC(!llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
llvm.func @__gpuRuntimeRegisterFunction(!llvm.ptr, !llvm.ptr, !llvm.ptr,
    !llvm.ptr, i32, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr)

llvm.func internal @kl.register_kernel(%image: !llvm.ptr, %kernel: !llvm.ptr,
    %name: !llvm.ptr) {
  %null = llvm.mlir.zero : !llvm.ptr
  %no_limit = llvm.mlir.constant(-1 : i32) : i32
  llvm.call @__gpuRuntimeRegisterFunction(%image, %kernel, %name, %name,
      %no_limit, %null, %null, %null, %null, %null)
      : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr, !llvm.ptr,
         !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// The kernels and devices that have opted in: a hash set that only grows, so it
// needs no lock.
llvm.mlir.global private @kl.opted_in(#llvm.zero) {alignment = 8 : i64}
    : !llvm.array<4112 x i64>

// Lets a kernel use all the shared memory that the current device has and, if
// asked, its largest clusters. Every thread sets the same values, so racing ones
// agree. A failure here makes the launch fail, which reports it.
llvm.func internal @kl.opt_in(%kernel: !llvm.ptr, %large_clusters: i1) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %number = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  // cudaFuncAttributes starts with the static shared size, and has room to grow.
  %attributes = llvm.alloca %one x !llvm.array<128 x i64> : (i32) -> !llvm.ptr
  llvm.store %zero, %number : i32, !llvm.ptr
  %found = llvm.call @gpuRuntimeGetDevice(%number) : (!llvm.ptr) -> i32
  %device = llvm.load %number : !llvm.ptr -> i32

  // An address leaves the top bits of a word free.
  %address = llvm.ptrtoint %kernel : !llvm.ptr to i64
  %doubled = llvm.add %device, %device : i32
  %large = llvm.zext %large_clusters : i1 to i32
  %request = llvm.or %doubled, %large : i32
  %wide_request = llvm.zext %request : i32 to i64
  %top = llvm.mlir.constant(52 : i64) : i64
  %high = llvm.shl %wide_request, %top : i64
  %entry = llvm.xor %address, %high : i64
  %golden_ratio = llvm.mlir.constant(0x9E3779B97F4A7C15 : i64) : i64
  %mixed = llvm.mul %entry, %golden_ratio : i64
  %home = llvm.lshr %mixed, %top : i64
  %set = llvm.mlir.addressof @kl.opted_in : !llvm.ptr
  %first = llvm.getelementptr %set[%home] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %last = llvm.getelementptr %first[16] : (!llvm.ptr) -> !llvm.ptr, i64
  %empty = llvm.mlir.constant(0 : i64) : i64
  llvm.br ^probe(%first : !llvm.ptr)
^probe(%slot: !llvm.ptr):
  %held = llvm.load %slot atomic acquire {alignment = 8 : i64} : !llvm.ptr -> i64
  %is_ours = llvm.icmp "eq" %held, %entry : i64
  llvm.cond_br %is_ours, ^done, ^other
^other:
  %is_empty = llvm.icmp "eq" %held, %empty : i64
  %is_last = llvm.icmp "eq" %slot, %last : !llvm.ptr
  %is_absent = llvm.or %is_empty, %is_last : i1
  %next = llvm.getelementptr %slot[1] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.cond_br %is_absent, ^query, ^probe(%next : !llvm.ptr)
^query:
  %max_opt_in = llvm.mlir.constant(97 : i32) : i32
  %asked = llvm.call @gpuRuntimeDeviceGetAttribute(%number, %max_opt_in, %device)
      : (!llvm.ptr, i32, i32) -> i32
  %read = llvm.call @gpuRuntimeFuncGetAttributes(%attributes, %kernel)
      : (!llvm.ptr, !llvm.ptr) -> i32
  %queried = llvm.or %asked, %read : i32
  %known = llvm.icmp "eq" %queried, %zero : i32
  llvm.cond_br %known, ^shared, ^done
^shared:
  %limit = llvm.load %number : !llvm.ptr -> i32
  %static = llvm.load %attributes : !llvm.ptr -> i32
  %dynamic = llvm.sub %limit, %static : i32
  %max_dynamic_shared = llvm.mlir.constant(8 : i32) : i32
  %raised = llvm.call @gpuRuntimeFuncSetAttribute(%kernel, %max_dynamic_shared,
      %dynamic) : (!llvm.ptr, i32, i32) -> i32
  llvm.cond_br %large_clusters, ^clusters, ^record
^clusters:
  %non_portable = llvm.mlir.constant(14 : i32) : i32
  %allowed = llvm.call @gpuRuntimeFuncSetAttribute(%kernel, %non_portable, %one)
      : (!llvm.ptr, i32, i32) -> i32
  llvm.br ^record
^record:
  // If the slot is taken by now, the next launch opts in again and finds another.
  %added = llvm.cmpxchg %slot, %empty, %entry release monotonic : !llvm.ptr, i64
  llvm.br ^done
^done:
  llvm.return
}

// Fills a cudaLaunchConfig_t. Each attribute is written to the next free slot,
// which it keeps only if its bit is set in `%flags`.
llvm.func internal @kl.launch_extended(%kernel: !llvm.ptr, %arguments: !llvm.ptr,
    %grid_xy: i64, %grid_z: i32, %block_xy: i64, %block_z: i32,
    %cluster_xy: i64, %cluster_z: i32, %shared: i64, %stream: !llvm.ptr,
    %flags: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %two = llvm.mlir.constant(2 : i32) : i32
  %config = llvm.alloca %one x !llvm.array<7 x i64> {alignment = 8 : i64}
      : (i32) -> !llvm.ptr
  %slots = llvm.alloca %one x !llvm.array<27 x i64> {alignment = 8 : i64}
      : (i32) -> !llvm.ptr

  %cluster_id = llvm.mlir.constant(4 : i32) : i32
  %cluster_xy_at = llvm.getelementptr %slots[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %cluster_z_at = llvm.getelementptr %slots[16] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %cluster_id, %slots : i32, !llvm.ptr
  llvm.store %cluster_xy, %cluster_xy_at : i64, !llvm.ptr
  llvm.store %cluster_z, %cluster_z_at : i32, !llvm.ptr
  %after_cluster = llvm.and %flags, %one : i32

  %cooperative_at = llvm.getelementptr %slots[%after_cluster]
      : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<9 x i64>
  %cooperative_on = llvm.getelementptr %cooperative_at[8]
      : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %two, %cooperative_at : i32, !llvm.ptr
  llvm.store %one, %cooperative_on : i32, !llvm.ptr
  %from_bit_1 = llvm.lshr %flags, %one : i32
  %cooperative = llvm.and %from_bit_1, %one : i32
  %after_cooperative = llvm.add %after_cluster, %cooperative : i32

  %programmatic_id = llvm.mlir.constant(6 : i32) : i32
  %programmatic_at = llvm.getelementptr %slots[%after_cooperative]
      : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<9 x i64>
  %programmatic_on = llvm.getelementptr %programmatic_at[8]
      : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %programmatic_id, %programmatic_at : i32, !llvm.ptr
  llvm.store %one, %programmatic_on : i32, !llvm.ptr
  %programmatic = llvm.lshr %flags, %two : i32
  %count = llvm.add %after_cooperative, %programmatic : i32

  %grid_z_at = llvm.getelementptr %config[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %block_xy_at = llvm.getelementptr %config[12] : (!llvm.ptr) -> !llvm.ptr, i8
  %block_z_at = llvm.getelementptr %config[20] : (!llvm.ptr) -> !llvm.ptr, i8
  %shared_at = llvm.getelementptr %config[24] : (!llvm.ptr) -> !llvm.ptr, i8
  %stream_at = llvm.getelementptr %config[32] : (!llvm.ptr) -> !llvm.ptr, i8
  %slots_at = llvm.getelementptr %config[40] : (!llvm.ptr) -> !llvm.ptr, i8
  %count_at = llvm.getelementptr %config[48] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %grid_xy, %config : i64, !llvm.ptr
  llvm.store %grid_z, %grid_z_at : i32, !llvm.ptr
  llvm.store %block_xy, %block_xy_at {alignment = 4 : i64} : i64, !llvm.ptr
  llvm.store %block_z, %block_z_at : i32, !llvm.ptr
  llvm.store %shared, %shared_at : i64, !llvm.ptr
  llvm.store %stream, %stream_at : !llvm.ptr, !llvm.ptr
  llvm.store %slots, %slots_at : !llvm.ptr, !llvm.ptr
  llvm.store %count, %count_at : i32, !llvm.ptr
  %status = llvm.call @gpuRuntimeLaunchKernelExC(%config, %kernel, %arguments)
      : (!llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
  llvm.return %status : i32
}
