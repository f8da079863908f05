// Cuts a value of an LLVM type into the fewest 32-bit words, and back.

#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTODEVICE_WORDPACKING_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTODEVICE_WORDPACKING_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace mlir::kl {

SmallVector<Value> packWords(ImplicitLocOpBuilder &b, Value value,
                             const LLVMTypeConverter &converter);

Value unpackWords(ImplicitLocOpBuilder &b, ArrayRef<Value> words, Type type,
                  const LLVMTypeConverter &converter);

} // namespace mlir::kl

#endif
