// The custom directives in the ops' assembly formats.

#ifndef KERNELLAUNCH_LIB_DIALECT_IR_SYNTAX_H
#define KERNELLAUNCH_LIB_DIALECT_IR_SYNTAX_H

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
