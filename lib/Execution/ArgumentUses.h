// What a function does with the memory that its arguments point to.

#ifndef KERNELLAUNCH_LIB_EXECUTION_ARGUMENTUSES_H
#define KERNELLAUNCH_LIB_EXECUTION_ARGUMENTUSES_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::kl {

class ArgumentUses {
public:
  struct Summary {
    /// Also true wherever the analysis loses track of the address.
    bool mayWrite = false;
    /// Whether host code loads or stores through it.
    bool isAccessedByHost = false;
    bool mayReturn = false;
  };

  Summary summarize(FunctionOpInterface function, unsigned argument);

private:
  class Tracer;

  SymbolTableCollection symbols;
  DenseMap<Value, Summary> summaries;
};

} // namespace mlir::kl

#endif
