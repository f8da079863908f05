// Chains fork from one token, are joined by ops of every kind, and swap places in a
// loop made of branches. The simulator's race check sees any missing edge.

!token = !gpu.async.token
!cell = memref<index>

gpu.module @kernels {
  // The digits of the result spell the order of the launches.
  gpu.func @append(%digits: memref<index>, %digit: index) kernel {
    %old = memref.load %digits[] : memref<index>
    %new = affine.apply affine_map<(old, digit) -> (10 * old + digit)>(%old, %digit)
    memref.store %new, %digits[] : memref<index>
    gpu.return
  }
}

func.func private @append(%first: !token, %second: !token, %digits: !cell, %digit: index) -> !token {
  %c1 = arith.constant 1 : index
  %done = gpu.launch_func async [%first, %second] @kernels::@append
      blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%digits : !cell, %digit : index)
  return %done : !token
}

func.func private @start(%digit: index) -> (!cell, !token) {
  %start = gpu.wait async
  %digits, %allocated = gpu.alloc async [%start] () : !cell
  %filled = gpu.memset async [%allocated] %digits, %digit : !cell, index
  return %digits, %filled : !cell, !token
}

func.func private @finish(%first: !token, %second: !token, %digits: !cell) {
  %host = memref.alloca() : !cell
  %copied = gpu.memcpy async [%first, %second] %host, %digits : !cell, !cell
  %freed = gpu.dealloc async [%second, %copied] %digits : !cell
  gpu.wait [%first, %freed]
  %result = memref.load %host[] : !cell
  vector.print %result : index
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  %c9 = arith.constant 9 : index
  %x, %x_ready = call @start(%c8) : (index) -> (!cell, !token)
  %y, %y_ready = call @start(%c9) : (index) -> (!cell, !token)
  cf.br ^round(%c1, %x, %x_ready, %y, %y_ready : index, !cell, !token, !cell, !token)
^round(%i: index, %near: !cell, %near_ready: !token, %far: !cell, %far_ready: !token):
  // The first token is the other chain's, so the launch changes streams.
  %appended = call @append(%far_ready, %near_ready, %near, %i) : (!token, !token, !cell, index) -> !token
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %next, %c5 : index
  cf.cond_br %more, ^round(%next, %far, %far_ready, %near, %appended : index, !cell, !token, !cell, !token), ^done
^done:
  %fresh = gpu.wait async
  call @finish(%fresh, %far_ready, %far) : (!token, !token, !cell) -> ()
  // A token stays valid after a wait for it.
  gpu.wait [%appended]
  %chosen = arith.select %more, %fresh, %appended : !token
  call @finish(%chosen, %appended, %near) : (!token, !token, !cell) -> ()
  return
}
// OUT: 813
// OUT: 924
