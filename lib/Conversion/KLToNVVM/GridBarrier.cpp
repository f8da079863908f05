// The driver gives each cooperative launch a workspace whose second word is a
// counter. One thread of each block adds to it, in amounts that sum to 2^31, so
// the top bit flips when the last block arrives and the rest is zero again.
// Cooperative groups in linked CUDA C++ use the word in the same way.

#include "GridBarrier.h"

#include "KLToDevice/DeviceTarget.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::kl;

static constexpr gpu::Dimension dimensions[] = {
    gpu::Dimension::x, gpu::Dimension::y, gpu::Dimension::z};

template <typename IndexOp>
static Int isFirst(ImplicitLocOpBuilder &b) {
  Int bits = Int::i32(b, 0);
  for (gpu::Dimension dimension : dimensions)
    bits = bits | readIndex<IndexOp>(b, dimension);
  return bits.equals(0);
}

static Value getCounter(ImplicitLocOpBuilder &b) {
  auto readRegister = [&](StringRef name) {
    return Int(b, callIntrinsic(b, "llvm.nvvm.read.ptx.sreg." + name,
                                b.getI32Type()))
        .resize(64);
  };
  Int workspace = readRegister("envreg1") << 32;
  workspace = workspace | readRegister("envreg2");
  // The launch was not cooperative.
  workspace.equals(0).guard([&] { LLVM::Trap::create(b); });
  return LLVM::IntToPtrOp::create(b, b.getType<LLVM::LLVMPointerType>(),
                                  Value(workspace + 4));
}

void mlir::kl::buildGridBarrier(ImplicitLocOpBuilder &b) {
  constexpr uint32_t topBit = 1U << 31;
  constexpr StringLiteral scope = "device";
  gpu::BarrierOp::create(b);
  isFirst<gpu::ThreadIdOp>(b).guard([&] {
    Value counter = getCounter(b);
    Int blocks = readVolume<gpu::GridDimOp>(b);
    Int forFirst = blocks.like(topBit + 1) - blocks;
    Int share = isFirst<gpu::BlockIdOp>(b).select(forFirst, blocks.like(1));
    LLVM::FenceOp::create(b, LLVM::AtomicOrdering::release, scope);
    Int before(
        b, LLVM::AtomicRMWOp::create(b, LLVM::AtomicBinOp::add, counter, share,
                                     LLVM::AtomicOrdering::monotonic, scope));
    auto loop = scf::WhileOp::create(
        b, TypeRange(), ValueRange(), /*beforeBuilder=*/nullptr,
        [](OpBuilder &after, Location loc, ValueRange) {
          scf::YieldOp::create(after, loc);
        });
    b.setInsertionPointToStart(loop.getBeforeBody());
    auto now =
        LLVM::LoadOp::create(b, b.getI32Type(), counter, /*alignment=*/4);
    now.setOrdering(LLVM::AtomicOrdering::acquire);
    now.setSyncscope(scope);
    scf::ConditionOp::create(b, ((before ^ Int(b, now)) & topBit).equals(0),
                             ValueRange());
  });
  gpu::BarrierOp::create(b);
}
