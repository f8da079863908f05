// Adds the `kl` dialect and its passes to a program that links MLIR 22 itself.
// The static library KLCAPIRegistration defines these.

#ifndef KERNELLAUNCH_C_REGISTRATION_H
#define KERNELLAUNCH_C_REGISTRATION_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(KL, kl);

/// Registers all of our passes, and `kl-lower`.
MLIR_CAPI_EXPORTED void mlirRegisterKLPasses(void);

#ifdef __cplusplus
}
#endif

#endif
