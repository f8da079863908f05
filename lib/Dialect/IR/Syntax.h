// The custom directives in the ops' assembly formats.

#ifndef KERNELLAUNCH_LIB_DIALECT_IR_SYNTAX_H
#define KERNELLAUNCH_LIB_DIALECT_IR_SYNTAX_H

#include "KernelLaunch/Dialect/IR/KLDialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace mlir::kl {

/// `(%x, 4)`
inline ParseResult
parseSizes(OpAsmParser &parser,
           SmallVectorImpl<OpAsmParser::UnresolvedOperand> &values,
           DenseI64ArrayAttr &literals) {
  return parseDynamicIndexList(parser, values, literals, nullptr,
                               AsmParser::Delimiter::Paren);
}

inline void printSizes(OpAsmPrinter &printer, Operation *op,
                       OperandRange values, DenseI64ArrayAttr literals) {
  printDynamicIndexList(printer, op, values, literals.asArrayRef(), TypeRange(),
                        AsmParser::Delimiter::Paren);
}

/// `@kernels::@name` or `%value`
inline ParseResult
parseCallee(OpAsmParser &parser, SymbolRefAttr &name,
            std::optional<OpAsmParser::UnresolvedOperand> &value) {
  OpAsmParser::UnresolvedOperand operand;
  OptionalParseResult result = parser.parseOptionalOperand(operand);
  if (!result.has_value())
    return parser.parseAttribute(name, parser.getBuilder().getNoneType());
  value = operand;
  return *result;
}

inline void printCallee(OpAsmPrinter &printer, Operation *, SymbolRefAttr name,
                        Value value) {
  if (value)
    printer << value;
  else
    printer << name;
}

/// Nothing: the arguments' types give the callee's.
inline ParseResult
parseCalleeType(OpAsmParser &parser,
                const std::optional<OpAsmParser::UnresolvedOperand> &callee,
                ArrayRef<Type> arguments, Type &type) {
  if (callee)
    type = KernelType::get(parser.getContext(), arguments);
  return success();
}

inline void printCalleeType(OpAsmPrinter &, Operation *, Value, TypeRange,
                            Type) {}

/// `<<<%config>>>`
inline ParseResult parseChevrons(OpAsmParser &parser,
                                 OpAsmParser::UnresolvedOperand &config) {
  if (parser.parseOptionalLess())
    return parser.emitError(parser.getCurrentLocation(),
                            "a kernel cannot be called without a "
                            "configuration; expected '<<<%config>>>'");
  return failure(parser.parseLess() || parser.parseLess() ||
                 parser.parseOperand(config) || parser.parseGreater() ||
                 parser.parseGreater() || parser.parseGreater());
}

inline void printChevrons(OpAsmPrinter &printer, Operation *, Value config) {
  printer << "<<<" << config << ">>>";
}

} // namespace mlir::kl

#endif
