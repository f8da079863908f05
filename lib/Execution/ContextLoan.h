#ifndef KERNELLAUNCH_LIB_EXECUTION_CONTEXTLOAN_H
#define KERNELLAUNCH_LIB_EXECUTION_CONTEXTLOAN_H

#include "llvm/ADT/StringRef.h"

#include <memory>

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace mlir::kl {

/// A context for reading and compiling one source. Making one, loading its
/// dialects and destroying it outlast a small compile, so it is lent again
/// where that cannot change a result.
class ContextLoan {
public:
  explicit ContextLoan(llvm::StringRef source);
  ContextLoan(const ContextLoan &) = delete;
  ~ContextLoan();

  MLIRContext &get();

  /// After an error, which may have been a crash.
  void discard() { isReusable = false; }

  struct Lent;

private:
  bool isReusable;
  std::unique_ptr<Lent> lent;
};

} // namespace mlir::kl

#endif
