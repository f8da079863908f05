#ifndef KERNELLAUNCH_LIB_SIMULATOR_RETARGET_ACCESSES_H
#define KERNELLAUNCH_LIB_SIMULATOR_RETARGET_ACCESSES_H

#include "Steps.h"

namespace klsim {

struct Access {
  llvm::Instruction *instruction;
  llvm::Value *address;
  llvm::Value *bytes;
  Site site;
  /// What a plain store writes.
  llvm::Value *value = nullptr;
};

llvm::SmallVector<Access> findAccesses(llvm::Function &function);

} // namespace klsim

#endif
