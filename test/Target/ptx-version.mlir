// Drivers refuse PTX that is newer than they are, so the version is the lowest that will do.

// RUN: kl-compile %s --target=sm_75 --emit=ptx | FileCheck %s -DVERSION=8.0
// RUN: kl-compile %s --target=sm_120 --emit=ptx | FileCheck %s -DVERSION=8.7

// Parameters above 4352 bytes need 8.1.
// RUN: sed s/4352/4353/ %s > %t.mlir
// RUN: kl-compile %t.mlir --target=sm_75 --emit=ptx | FileCheck %s -DVERSION=8.1
// RUN: %if cuda %{ kl-compile %s --target=sm_75 --embed=binary -o %t.o %}
// RUN: %if cuda %{ kl-compile %t.mlir --target=sm_75 --embed=binary -o %t.o %}

// So does this register.
// RUN: sed 's/gpu.return/%%bytes = nvvm.read.ptx.sreg.aggr.smem.size : i32 gpu.printf "%%d", %%bytes : i32 &/' %s \
// RUN:   | kl-compile - --target=sm_90 --emit=ptx | grep aggr_smem_size

// CHECK: .version [[VERSION]]

gpu.module @kernels {
  gpu.func @large(%x: !llvm.array<4352 x i8>) kernel { gpu.return }
}
