// GPU work inside async.execute, in its blocking form and with tokens passed as values.

!cell = memref<index>
!token = !gpu.async.token

gpu.module @kernels {
  // The digits of the result spell the order of the launches.
  gpu.func @append(%digits: memref<index>, %digit: index) kernel {
    %old = memref.load %digits[] : memref<index>
    %new = affine.apply affine_map<(old, digit) -> (10 * old + digit)>(%old, %digit)
    memref.store %new, %digits[] : memref<index>
    gpu.return
  }
}

func.func private @show(%digits: !cell) {
  %host = memref.alloca() : !cell
  gpu.memcpy %host, %digits : !cell, !cell
  %result = memref.load %host[] : !cell
  vector.print %result : index
  return
}

func.func private @append(%after: !token, %digits: !cell, %digit: index) -> !token {
  %c1 = arith.constant 1 : index
  %done = gpu.launch_func async [%after] @kernels::@append
      blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%digits : !cell, %digit : index)
  return %done : !token
}

func.func private @blocking() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %made, %future = async.execute -> !async.value<!cell> {
    %digits = gpu.alloc() : !cell
    gpu.memset %digits, %c1 : !cell, index
    async.yield %digits : !cell
  }
  %appended = async.execute [%made] (%future as %digits: !async.value<!cell>) {
    gpu.launch_func @kernels::@append
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%digits : !cell, %c2 : index)
    async.yield
  }
  async.await %appended : !async.token
  %result = async.await %future : !async.value<!cell>
  call @show(%result) : (!cell) -> ()
  return
}
// OUT: 12

func.func private @tokens_as_values() {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %digits = gpu.alloc() : !cell
  %first, %filled = async.execute -> !async.value<!token> {
    %start = gpu.wait async
    %done = gpu.memset async [%start] %digits, %c3 : !cell, index
    async.yield %done : !token
  }
  %second, %appended = async.execute [%first] (%filled as %ready: !async.value<!token>) -> !async.value<!token> {
    %done = func.call @append(%ready, %digits, %c4) : (!token, !cell, index) -> !token
    async.yield %done : !token
  }
  %outside = async.await %appended : !async.value<!token>
  %last = call @append(%outside, %digits, %c5) : (!token, !cell, index) -> !token
  gpu.wait [%last]
  call @show(%digits) : (!cell) -> ()
  return
}
// OUT: 345

func.func private @group() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %squares = memref.alloc() : memref<4xindex>
  %tasks = async.create_group %c4 : !async.group
  scf.for %i = %c0 to %c4 step %c1 {
    %task = async.execute {
      %device = gpu.alloc() : !cell
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
          threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
        %square = arith.muli %i, %i : index
        memref.store %square, %device[] : !cell
        gpu.terminator
      }
      %host = memref.alloca() : !cell
      gpu.memcpy %host, %device : !cell, !cell
      gpu.dealloc %device : !cell
      %value = memref.load %host[] : !cell
      memref.store %value, %squares[%i] : memref<4xindex>
      async.yield
    }
    %rank = async.add_to_group %task, %tasks : !async.token
  }
  async.await_all %tasks
  %all = vector.load %squares[%c0] : memref<4xindex>, vector<4xindex>
  vector.print %all : vector<4xindex>
  memref.dealloc %squares : memref<4xindex>
  return
}
// OUT: ( 0, 1, 4, 9 )

async.func private @count_up(%digits: !cell, %end: index) -> !async.value<!cell> {
  %c1 = arith.constant 1 : index
  %counted = async.execute {
    scf.for %digit = %c1 to %end step %c1 {
      %nested = async.execute {
        %start = gpu.wait async
        %done = func.call @append(%start, %digits, %digit) : (!token, !cell, index) -> !token
        gpu.wait [%done]
        async.yield
      }
      async.await %nested : !async.token
    }
    async.yield
  }
  async.await %counted : !async.token
  return %digits : !cell
}

func.func private @loop_in_a_task() {
  %c5 = arith.constant 5 : index
  %digits = gpu.alloc() : !cell
  gpu.memset %digits, %c5 : !cell, index
  %future = async.call @count_up(%digits, %c5) : (!cell, index) -> !async.value<!cell>
  %result = async.await %future : !async.value<!cell>
  call @show(%result) : (!cell) -> ()
  return
}
// OUT: 51234

func.func @main() {
  call @blocking() : () -> ()
  call @tokens_as_values() : () -> ()
  call @group() : () -> ()
  call @loop_in_a_task() : () -> ()
  return
}
