// A configuration goes through calls, selects, loops and branches.

gpu.module @kernels {
  gpu.func @shape() kernel {
    %c0 = arith.constant 0 : index
    %id = gpu.global_id x
    %is_first = arith.cmpi eq, %id, %c0 : index
    scf.if %is_first {
      %blocks = gpu.grid_dim x
      %threads = gpu.block_dim x
      gpu.printf "%lld blocks of %lld\n", %blocks, %threads : index, index
    }
    gpu.return
  }
}

func.func @make(%blocks: index, %threads: index) -> !kl.config {
  %config = kl.configure grid(%blocks) block(%threads)
  return %config : !kl.config
}

func.func @launch(%config: !kl.config) {
  kl.launch @kernels::@shape<<<%config>>>() : () -> ()
  kl.synchronize
  return
}

func.func @choose(%first: i1, %a: !kl.config, %b: !kl.config) {
  %selected = arith.select %first, %a, %b : !kl.config
  call @launch(%selected) : (!kl.config) -> ()
  %yielded = scf.if %first -> !kl.config {
    scf.yield %a : !kl.config
  } else {
    %other = kl.configure grid(7) block(70)
    scf.yield %other : !kl.config
  }
  call @launch(%yielded) : (!kl.config) -> ()
  cf.cond_br %first, ^join(%b : !kl.config), ^join(%a : !kl.config)
^join(%branched: !kl.config):
  call @launch(%branched) : (!kl.config) -> ()
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %false = arith.constant false
  %s = kl.stream_create
  %a = call @make(%c3, %c1) : (index, index) -> !kl.config
  %b = kl.configure grid(5) block(50) shared(16) stream(%s)
  call @choose(%true, %a, %b) : (i1, !kl.config, !kl.config) -> ()
  call @choose(%false, %a, %b) : (i1, !kl.config, !kl.config) -> ()

  // Each turn launches what the turn before it configured.
  %last = scf.for %i = %c1 to %c3 step %c1 iter_args(%config = %b) -> !kl.config {
    func.call @launch(%config) : (!kl.config) -> ()
    %next = kl.configure grid(%i) block(9)
    scf.yield %next : !kl.config
  }
  call @launch(%last) : (!kl.config) -> ()
  kl.stream_destroy %s
  return
}
// OUT: 3 blocks of 1
// OUT: 3 blocks of 1
// OUT: 5 blocks of 50
// OUT: 5 blocks of 50
// OUT: 7 blocks of 70
// OUT: 3 blocks of 1
// OUT: 5 blocks of 50
// OUT: 1 blocks of 9
// OUT: 2 blocks of 9
