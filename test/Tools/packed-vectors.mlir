// RUN: %fails kl-compile %s --target=sm_90 -o %t.o | FileCheck %s
// RUN: kl-compile %s --target=gfx942 -o %t.o

gpu.module @kernels {
  // CHECK: [[@LINE+1]]:3: error: kernel 'rows': sm_90 cannot take 'vector<2x4xi1>'
  gpu.func @rows(%flags: vector<2x4xi1>) kernel {
    gpu.return
  }
  // CHECK: [[@LINE+1]]:3: error: kernel 'member': {{.*}} pass their bits as integers
  gpu.func @member(%record: !llvm.struct<(i32, vector<4xi4>)>) kernel {
    gpu.return
  }
  // CHECK-NOT: error:
  gpu.func @lone(%digits: vector<4xi4>, %many: memref<4xvector<4xi1>>) kernel {
    gpu.return
  }
}
