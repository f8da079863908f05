// Format version 1. Never edit this file or its bytecode twin.

gpu.module @kernels {
  gpu.func @lanes(%i: i32, %l: i64, %f: f32, %p: i1) kernel attributes {
      kl.launch_bounds = #kl.launch_bounds<max_threads = 256, min_blocks = 2, max_cluster_blocks = 4, max_registers = 64>,
      kl.amdgpu = #kl.amdgpu<min_flat_work_group_size = 64, max_flat_work_group_size = 256, min_waves_per_eu = 2, max_waves_per_eu = 4, num_sgpr = 48, num_vgpr = 32>} {
    %idx:2 = kl.shuffle idx %f, %i : f32
    %up:2 = kl.shuffle up %f, %i mask(%i : i32) : f32
    %down:2 = kl.shuffle down %f, %i width(%i) : f32
    %bfly:2 = kl.shuffle xor %f, %i mask(%l : i64) width(%i) : f32
    %ballot = kl.vote ballot %p : i32
    %any = kl.vote any %p mask(%i : i32) : i1
    %all = kl.vote all %p width(%i) : i1
    %add = kl.warp_reduce add %i : i32
    %mul = kl.warp_reduce mul %i : i32
    %minui = kl.warp_reduce minui %i : i32
    %minsi = kl.warp_reduce minsi %i : i32
    %maxui = kl.warp_reduce maxui %i : i32
    %maxsi = kl.warp_reduce maxsi %i : i32
    %and = kl.warp_reduce and %i : i32
    %or = kl.warp_reduce or %i : i32
    %xor = kl.warp_reduce xor %i : i32
    %minnumf = kl.warp_reduce minnumf %f mask(%i : i32) width(%i) : f32
    %maxnumf = kl.warp_reduce maxnumf %f mask(%i : i32) width(%i) : f32
    %minimumf = kl.warp_reduce minimumf %f mask(%i : i32) width(%i) : f32
    %maximumf = kl.warp_reduce maximumf %f mask(%i : i32) width(%i) : f32
    kl.sync_warp mask(%i : i32) width(%i)
    gpu.return
  }
  gpu.func @cluster(%rank: index) workgroup(%mine: memref<8xf32, #gpu.address_space<workgroup>>) kernel
      attributes {kl.cluster_dims = #kl.cluster_dims<4, 2, 2>, kl.non_portable_cluster} {
    kl.cluster_barrier
    %theirs = kl.cluster_shared %mine[%rank] : memref<8xf32, #gpu.address_space<workgroup>> to memref<8xf32>
    gpu.return
  }
  llvm.func @lowered() attributes {gpu.kernel, kl.no_cluster, kl.source_name = "low-ered", kl.source_type = () -> ()} {
    llvm.return
  }
  memref.global @table : memref<4xf32, 4> = dense<0.0> {kl.export = "c_table", kl.visible}
  gpu.func @grid(%x: memref<?xf32>, %f: f32) kernel attributes {kl.export} {
    kl.dependency_wait
    kl.grid_barrier
    kl.dependency_trigger
    gpu.return
  }
}

func.func @host(%n: index, %f: f32, %host: memref<?xf32>, %given: !kl.config, %mark: !kl.event, %queue: !kl.stream) {
  %default = kl.default_stream
  %created = kl.stream_create
  %pointer = kl.stream_to_ptr %created
  %s = kl.stream_from_ptr %pointer
  %e = kl.event_create
  kl.event_record %e stream(%default)
  kl.event_wait %mark stream(%queue)
  kl.event_destroy %e
  %x = kl.alloc(%n) stream(%s) : memref<?xf32>
  kl.memset %x, %f stream(%s) : memref<?xf32>, f32
  kl.memcpy %host, %x stream(%s) : memref<?xf32>, memref<?xf32>
  %plain = kl.configure grid(1) block(32)
  %full = kl.configure grid(%n, 2, 2) block(8, %n) cluster(%n, 2, 2) shared(%n) stream(%s) cooperative programmatic
  kl.launch @kernels::@lowered<<<%plain>>>() : () -> ()
  %launched = kl.launch @kernels::@cluster<<<%full>>>(%n) : (index) -> i32
  %waited = kl.synchronize stream(%s) keep(%host : memref<?xf32>) -> i32
  kl.free %x stream(%s) : memref<?xf32>
  kl.synchronize
  kl.stream_destroy %s
  return
}

func.func @linking(%n: index, %f: f32, %device: i32, %host: memref<*xf32>, %config: !kl.config, %any: !kl.kernel<()>) {
  kl.set_device %device
  kl.host_register %host : memref<*xf32>
  kl.host_unregister %host : memref<*xf32>
  %table = kl.variable @kernels::@table : memref<4xf32>
  %x = kl.alloc(%n) managed : memref<?xf32>
  %k = kl.kernel_ref @kernels::@grid : !kl.kernel<(memref<?xf32>, f32)>
  %most = kl.occupancy %any threads(%n) : !kl.kernel<()>
  %fewer = kl.occupancy %k threads(%n) shared(%most) : !kl.kernel<(memref<?xf32>, f32)>
  %launched = kl.launch %k<<<%config>>>(%x, %f) : (memref<?xf32>, f32) -> i32
  kl.free %x managed : memref<?xf32>
  return
}
