// libdevice and OCML functions as the C library's. The results may differ from
// hardware's in the last places, which the vendors' error bounds allow.

#include "Steps.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace mlir::kl;

static constexpr StringLiteral libmFunctions[] = {
    "acos", "acosh",     "asin",     "asinh", "atan",  "atan2",     "atanh",
    "cbrt", "ceil",      "copysign", "cos",   "cosh",  "erf",       "erfc",
    "exp",  "exp10",     "exp2",     "expm1", "fabs",  "fdim",      "floor",
    "fma",  "fmax",      "fmin",     "fmod",  "hypot", "ldexp",     "lgamma",
    "log",  "log10",     "log1p",    "log2",  "logb",  "nearbyint", "nextafter",
    "pow",  "remainder", "rint",     "round", "sin",   "sinh",      "sqrt",
    "tan",  "tanh",      "tgamma",   "trunc"};

/// The function's name without its vendor, type and speed marks.
static StringRef getOperation(StringRef name, Type *operandType) {
  if (name.consume_front("__ocml_")) {
    name.consume_front("native_");
    return name.rsplit('_').first;
  }
  if (name.consume_front("llvm.nvvm.")) {
    auto [operation, qualifiers] = name.split('.');
    if (!qualifiers.starts_with("approx") && !qualifiers.starts_with("rn"))
      return {};
    return StringSwitch<StringRef>(operation)
        .Case("ex2", "exp2")
        .Case("lg2", "log2")
        .Cases({"rcp", "rsqrt", "sqrt", "sin", "cos"}, operation)
        .Default("");
  }
  if (!name.consume_front("__nv_"))
    return {};
  name.consume_front("fast_");
  if (operandType->isFloatTy())
    name.consume_back("f");
  return name;
}

/// 16-bit floats go through `float`, as on the devices.
static Value *callLibm(IRBuilder<> &b, StringRef operation, Type *type,
                       ArrayRef<Value *> operands) {
  Type *working = type->isDoubleTy() ? type : b.getFloatTy();
  SmallVector<Value *> arguments;
  SmallVector<Type *> types;
  for (Value *operand : operands) {
    arguments.push_back(
        operand->getType() == type ? b.CreateFPExt(operand, working) : operand);
    types.push_back(arguments.back()->getType());
  }
  FunctionCallee callee = b.GetInsertBlock()->getModule()->getOrInsertFunction(
      (operation + (working->isFloatTy() ? "f" : "")).str(),
      FunctionType::get(working, types, false));
  CallInst *call = b.CreateCall(callee, arguments);
  // Kernels have no `errno`.
  call->setDoesNotAccessMemory();
  return b.CreateFPTrunc(call, type);
}

Value *klsim::buildMathCall(IRBuilder<> &b, CallInst &call) {
  if (call.arg_empty())
    return nullptr;
  SmallVector<Value *> operands(call.args());
  Value *x = operands.front();
  Type *type = x->getType();
  StringRef operation = getOperation(call.getCalledOperand()->getName(), type);
  if (type->isIntegerTy() && (operation == "abs" || operation == "llabs"))
    return b.CreateBinaryIntrinsic(Intrinsic::abs, x, b.getFalse());
  if (!type->isFloatingPointTy())
    return nullptr;

  // It differs by more than rounding: a negative base gives NaN.
  if (call.getCalledOperand()->getName() == "__nv_fast_powf")
    return callLibm(b, "exp2", type,
                    b.CreateFMul(operands[1], callLibm(b, "log2", type, x)));
  if (is_contained(libmFunctions, operation))
    return callLibm(b, operation, type, operands);
  if (FPClassTest test =
          StringSwitch<FPClassTest>(operation)
              .Cases({"isnan", "isnand"}, fcNan)
              .Cases({"isinf", "isinfd"}, fcInf)
              .Cases({"finite", "isfinite", "isfinited"}, fcFinite)
              .Default(fcNone))
    return b.CreateZExt(b.createIsFPClass(x, test), call.getType());
  if (operation == "rcp")
    return b.CreateFDiv(ConstantFP::get(type, 1), x);
  if (operation == "rsqrt")
    return b.CreateFDiv(ConstantFP::get(type, 1), callLibm(b, "sqrt", type, x));
  if (operation == "fdivide")
    return b.CreateFDiv(x, operands[1]);
  if (operation == "powi" || operation == "pown") {
    Type *wide = b.getDoubleTy();
    Value *base = b.CreateFPExt(x, wide);
    Value *exponent = b.CreateSIToFP(operands[1], wide);
    return b.CreateFPTrunc(callLibm(b, "pow", wide, {base, exponent}), type);
  }
  if (operation == "sincos" && operands.size() == 3) {
    b.CreateStore(callLibm(b, "sin", type, x), operands[1]);
    return b.CreateStore(callLibm(b, "cos", type, x), operands[2]);
  }
  return nullptr;
}
