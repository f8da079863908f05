// The rules for names that C, C++ and the assemblers see.

#ifndef KERNELLAUNCH_DIALECT_IR_CNAMES_H
#define KERNELLAUNCH_DIALECT_IR_CNAMES_H

#include "mlir/Support/LLVM.h"

#include <string>

namespace mlir::kl {

/// Whether a header for C and C++ can declare `name`.
bool canDeclareInC(StringRef name);

/// Whether C or its library has `name`. A stub named `memset` or `exp` would
/// take the library's place in the whole program.
bool belongsToC(StringRef name);

/// The nearest name that C and every assembler accept.
std::string toIdentifier(StringRef name);

/// The stub that clang calls for the kernel whose symbol, mangled or not, is
/// `name`.
std::string getClangStubName(StringRef name);

} // namespace mlir::kl

#endif
