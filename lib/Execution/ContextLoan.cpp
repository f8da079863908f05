#include "ContextLoan.h"

#include "KernelLaunch/Compiler/Session.h"
#include "mlir/Bytecode/BytecodeReader.h"

using namespace mlir;
using namespace mlir::kl;

/// A context only grows, so it ends after this much source.
static constexpr size_t lifetimeBytes = 128 << 10;
/// What any compile adds, as bytes of source.
static constexpr size_t fixedBytes = 1 << 10;

struct ContextLoan::Lent {
  std::unique_ptr<MLIRContext> context = createContext();
  size_t bytes = 0;
};

/// It has no lock, which a child process might find held.
static std::atomic<ContextLoan::Lent *> spare = nullptr;

/// Named structs and resources keep their names for good, and these dialects
/// add steps to lowering once they are loaded.
static bool mayLeaveTrace(StringRef source) {
  return isBytecode(llvm::MemoryBufferRef(source, "")) ||
         llvm::any_of(ArrayRef<StringRef>{"struct", "resource", "amdgpu",
                                          "async", "complex", "nvgpu"},
                      [&](StringRef word) { return source.contains(word); });
}

ContextLoan::ContextLoan(StringRef source)
    : isReusable(source.size() < lifetimeBytes && !mayLeaveTrace(source)),
      lent(isReusable ? spare.exchange(nullptr) : nullptr) {
  if (!lent)
    lent = std::make_unique<Lent>();
  lent->bytes += source.size() + fixedBytes;
}

ContextLoan::~ContextLoan() {
  if (isReusable && lent->bytes < lifetimeBytes)
    delete spare.exchange(lent.release());
}

MLIRContext &ContextLoan::get() { return *lent->context; }
