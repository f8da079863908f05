// Each block has its own copy of each shared array, however it is declared.

!shared = memref<96xindex, #gpu.address_space<workgroup>>
!numbered = memref<96xindex, 3>

gpu.module @kernels {
  memref.global "private" @global : !shared = uninitialized
  memref.global "private" @numbered : !numbered = uninitialized

  gpu.func @exchange() workgroup(%attributed: !shared) kernel {
    %global = memref.get_global @global : !shared
    %numbered = memref.get_global @numbered : !numbered
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %a = affine.apply affine_map<(b, t) -> (1000 + 100 * b + t)>(%block, %thread)
    %b = affine.apply affine_map<(b, t) -> (2000 + 100 * b + t)>(%block, %thread)
    %c = affine.apply affine_map<(b, t) -> (3000 + 100 * b + t)>(%block, %thread)
    memref.store %a, %attributed[%thread] : !shared
    memref.store %b, %global[%thread] : !shared
    memref.store %c, %numbered[%thread] : !numbered
    gpu.barrier
    %c0 = arith.constant 0 : index
    %c95 = arith.constant 95 : index
    %is_first = arith.cmpi eq, %thread, %c0 : index
    scf.if %is_first {
      %x = memref.load %attributed[%c95] : !shared
      %y = memref.load %global[%c95] : !shared
      %z = memref.load %numbered[%c95] : !numbered
      gpu.printf "%lld %lld %lld\n", %x, %y, %z : index, index, index
    }
    gpu.return
  }
}

func.func @main() {
  %config = kl.configure grid(3) block(96)
  kl.launch @kernels::@exchange<<<%config>>>() : () -> ()
  kl.synchronize
  return
}
// OUT-ANY: 1095 2095 3095
// OUT-ANY: 1195 2195 3195
// OUT-ANY: 1295 2295 3295
