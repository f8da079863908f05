#include "KernelLaunch-c/Registration.h"

#include "KernelLaunch/Compiler/Passes.h"
#include "mlir/CAPI/Registration.h"

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(KL, kl, mlir::kl::KLDialect)

void mlirRegisterKLPasses() { mlir::kl::registerKLPasses(); }
