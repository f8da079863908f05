#include "KernelLaunch/Dialect/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::kl {
#define GEN_PASS_DEF_KLRELAXFLOATSPASS
#include "KernelLaunch/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

/// `arith` and `llvm` each have their own form of the same flags.
template <typename FlagsAttr>
static void relax(Operation *op, StringRef name, FlagsAttr present,
                  bool isFast) {
  using Flags = decltype(present.getValue());
  Flags flags = Flags::contract | (present ? present.getValue() : Flags::none);
  // Infinities and NaNs keep their meaning: masked attention depends on them.
  if (isFast)
    flags = flags | Flags::reassoc | Flags::nsz | Flags::arcp;
  // NVIDIA's fast power is NaN for every negative base.
  if (isFast && !op->getName().stripDialect().contains("pow"))
    flags = flags | Flags::afn;
  op->setAttr(name, FlagsAttr::get(op->getContext(), flags));
}

namespace {
struct RelaxFloats : kl::impl::KLRelaxFloatsPassBase<RelaxFloats> {
  using Base::Base;

  void runOnOperation() override {
    getOperation().walk([&](Operation *op) {
      // With the flag, upstream would fold a deliberate rounding away.
      if (!op->getParentOfType<gpu::GPUModuleOp>() ||
          isa<arith::ExtFOp, arith::TruncFOp>(op))
        return;
      if (auto math = dyn_cast<arith::ArithFastMathInterface>(op))
        relax(op, math.getFastMathAttrName(), math.getFastMathFlagsAttr(),
              fast);
      if (auto math = dyn_cast<LLVM::FastmathFlagsInterface>(op))
        relax(op, math.getFastmathAttrName(), math.getFastmathAttr(), fast);
    });
  }
};
} // namespace
