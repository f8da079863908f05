#include "HostModule.h"

using namespace mlir;
using namespace mlir::kl;

namespace {
struct PrintFunction {
  StringLiteral name;
  StringLiteral format;
};
} // namespace

/// The same output as MLIR's runner library.
static constexpr PrintFunction printFunctions[] = {
    {"printI64", "%lld"},  {"printU64", "%llu"},  {"printF16", "%g"},
    {"printBF16", "%g"},   {"printF32", "%g"},    {"printF64", "%g"},
    {"printString", "%s"}, {"printOpen", "( "},   {"printClose", " )"},
    {"printComma", ", "},  {"printNewline", "\n"}};

/// The two 16-bit floats arrive as their bits.
static Value promote(ImplicitLocOpBuilder &b, StringRef name, Value value) {
  if (value.getType().isInteger(16))
    value = LLVM::BitcastOp::create(
        b, name == "printF16" ? Type(b.getF16Type()) : b.getBF16Type(), value);
  if (isa<FloatType>(value.getType()) && !value.getType().isF64())
    value = LLVM::FPExtOp::create(b, b.getF64Type(), value);
  return value;
}

void mlir::kl::definePrintFunctions(HostModule &host) {
  SymbolTable symbols(host.module);
  for (auto [name, format] : printFunctions) {
    auto function = symbols.lookup<LLVM::LLVMFuncOp>(name);
    if (!function || !function.isExternal() || function.getNumResults() != 0)
      continue;
    function.setLinkage(LLVM::Linkage::Weak);
    ImplicitLocOpBuilder b(function.getLoc(), function.getContext());
    b.setInsertionPointToStart(function.addEntryBlock(b));
    SmallVector<Value> arguments = {host.getString(b, format)};
    for (Value argument : function.getArguments())
      arguments.push_back(promote(b, name, argument));
    host.call(b, "printf",
              LLVM::LLVMFunctionType::get(b.getI32Type(), host.pointerType,
                                          /*isVarArg=*/true),
              arguments);
    LLVM::ReturnOp::create(b, ValueRange());
  }
}
