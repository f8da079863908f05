// RUN: kl-opt %s --kl-check-target=target=SM_90A,Sm_100f,sm_90a | FileCheck %s
// RUN: kl-opt %s --kl-check-target=target=GFX1100:Wave64,gfx90A | FileCheck %s
// CHECK: kl.configure grid(2147483) block(1024)

// RUN: %fails kl-opt %s --kl-check-target=target=sm90 | FileCheck %s --check-prefix=NVIDIA
// NVIDIA: error: unknown chip 'sm90'; did you mean 'sm_90'?

// RUN: %fails kl-opt %s --kl-check-target=target=GFX1101 | FileCheck %s --check-prefix=AMD
// AMD: error: unknown chip 'GFX1101'; did you mean 'gfx1100'?

// RUN: %fails kl-opt %s --kl-check-target=target=sm_90,gfx942 | FileCheck %s --check-prefix=MIXED
// MIXED: error: sm_90 and gfx942 use different runtimes; compile once for each vendor

// RUN: %fails kl-opt %s --kl-check-target=target=gfx1100,gfx1100:wave64 | FileCheck %s --check-prefix=WAVES
// WAVES: error: gfx1100 and gfx1100:wave64 are one chip; choose one wave size

// Every chip in the list is checked.
// RUN: sed s/65536/65537/ %s | %fails kl-opt --kl-check-target=target=sm_90,sm_75 | FileCheck %s --check-prefix=EACH
// EACH: error: 65537 bytes {{.*}} limit of 65536 on sm_75

func.func @largest() {
  %c = kl.configure grid(2147483) block(1024) shared(65536)
  return
}
