// Each kernel reads, through one argument, what it has just written through another
// name. Taking the two to be distinct would give the old value.

!cell = memref<1xi32>

gpu.module @kernels {
  memref.global "private" @variable : !cell = dense<0>

  gpu.func @same(%from: !cell, %to: !cell) kernel {
    %i = gpu.thread_id x
    %new = arith.constant 1 : i32
    %before = memref.load %from[%i] : !cell
    memref.store %new, %to[%i] : !cell
    %after = memref.load %from[%i] : !cell
    gpu.printf "%d %d\n", %before, %after : i32, i32
    gpu.return
  }

  gpu.func @viewed(%from: !cell, %to: !cell) kernel {
    %i = gpu.thread_id x
    %new = arith.constant 2 : i32
    %before = memref.load %from[%i] : !cell
    memref.store %new, %to[%i] : !cell
    %after = memref.load %from[%i] : !cell
    gpu.printf "%d %d\n", %before, %after : i32, i32
    gpu.return
  }

  gpu.func @selected(%from: !cell, %to: !cell) kernel {
    %i = gpu.thread_id x
    %new = arith.constant 3 : i32
    %before = memref.load %from[%i] : !cell
    memref.store %new, %to[%i] : !cell
    %after = memref.load %from[%i] : !cell
    gpu.printf "%d %d\n", %before, %after : i32, i32
    gpu.return
  }

  gpu.func @returned(%from: !cell, %to: !cell) kernel {
    %i = gpu.thread_id x
    %new = arith.constant 4 : i32
    %before = memref.load %from[%i] : !cell
    memref.store %new, %to[%i] : !cell
    %after = memref.load %from[%i] : !cell
    gpu.printf "%d %d\n", %before, %after : i32, i32
    gpu.return
  }

  gpu.func @passed(%from: !cell, %to: !cell) kernel {
    %i = gpu.thread_id x
    %new = arith.constant 5 : i32
    %before = memref.load %from[%i] : !cell
    memref.store %new, %to[%i] : !cell
    %after = memref.load %from[%i] : !cell
    gpu.printf "%d %d\n", %before, %after : i32, i32
    gpu.return
  }

  gpu.func @variable_itself(%from: !cell) kernel {
    %i = gpu.thread_id x
    %new = arith.constant 6 : i32
    %to = memref.get_global @variable : !cell
    %before = memref.load %from[%i] : !cell
    memref.store %new, %to[%i] : !cell
    %after = memref.load %from[%i] : !cell
    gpu.printf "%d %d\n", %before, %after : i32, i32
    gpu.return
  }
}

func.func private @identity(%x: !cell) -> (!cell, i1) attributes {no_inline} {
  %yes = arith.constant true
  return %x, %yes : !cell, i1
}

func.func private @pass(%from: !cell, %to: !cell) {
  %c = kl.configure grid(1) block(1)
  kl.launch @kernels::@passed<<<%c>>>(%from, %to) : (!cell, !cell) -> ()
  return
}

func.func @main() {
  %zero = arith.constant 0 : i32
  %c = kl.configure grid(1) block(1)
  %a = kl.alloc() : !cell
  %b = kl.alloc() : !cell
  kl.memset %a, %zero : !cell, i32
  %view = memref.reinterpret_cast %a to offset: [0], sizes: [1], strides: [1] : !cell to !cell
  %returned, %yes = call @identity(%a) : (!cell) -> (!cell, i1)
  %selected = arith.select %yes, %a, %b : !cell
  %variable = kl.variable @kernels::@variable : !cell
  kl.launch @kernels::@same<<<%c>>>(%a, %a) : (!cell, !cell) -> ()
  kl.synchronize
  // OUT: 0 1
  kl.launch @kernels::@viewed<<<%c>>>(%view, %a) : (!cell, !cell) -> ()
  kl.synchronize
  // OUT: 1 2
  kl.launch @kernels::@selected<<<%c>>>(%selected, %a) : (!cell, !cell) -> ()
  kl.synchronize
  // OUT: 2 3
  kl.launch @kernels::@returned<<<%c>>>(%returned, %a) : (!cell, !cell) -> ()
  kl.synchronize
  // OUT: 3 4
  call @pass(%a, %a) : (!cell, !cell) -> ()
  kl.synchronize
  // OUT: 4 5
  kl.launch @kernels::@variable_itself<<<%c>>>(%variable) : (!cell) -> ()
  kl.synchronize
  // OUT: 0 6
  return
}
