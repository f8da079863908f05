// Gives each kernel and public host function one C type, `void(char *frame)`.
// A kernel's thunk is a `kl.launch`, so the one lowering lays out its
// parameters and picks the runtime call.

#ifndef KERNELLAUNCH_LIB_EXECUTION_THUNKS_H
#define KERNELLAUNCH_LIB_EXECUTION_THUNKS_H

#include "KernelLaunch/Compiler/Session.h"
#include "KernelLaunch/Conversion/HostABI.h"
#include "KernelLaunch/Execution/Signature.h"

namespace mlir::kl {

using Thunk = void (*)(char *frame);

struct KernelFrame {
  LoweredConfig config;
  int32_t status;
};

/// Returns the entries in the module's order. Arguments are named as the text
/// in `sources` names them.
std::vector<Signature> addThunks(ModuleOp module, llvm::SourceMgr &sources);

std::string getThunkName(size_t entry);

} // namespace mlir::kl

#endif
