#ifndef KERNELLAUNCH_LIB_COMPILER_CODEGEN_LARGEDATA_H
#define KERNELLAUNCH_LIB_COMPILER_CODEGEN_LARGEDATA_H

#include "mlir/IR/Operation.h"
#include "llvm/IR/Module.h"

#include <map>

namespace mlir::kl {

/// The values of a module's large variables, which go around LLVM and the
/// assembler: those see placeholders, and the bytes go straight into the
/// object.
class LargeData {
public:
  /// Takes the values out of a lowered module, before it is translated.
  void takeFrom(Operation *module);
  /// Puts placeholders in the translated module.
  void reserveIn(llvm::Module &module) const;

  /// Leaves the placeholders out of the object, for lld to make room for. It
  /// would hold them twice.
  void deferToLinker(llvm::Module &module) const;

  /// Overwrites the placeholders in an ELF file made from the module.
  void fillIn(std::string &object) const;
  /// Replaces the placeholders in the module itself, for output as text.
  void spellOutIn(llvm::Module &module);

  uint64_t getBytes() const;

private:
  /// `pattern`, repeated to fill `bytes`.
  struct Contents {
    StringRef pattern;
    uint64_t bytes;

    void writeTo(char *target) const;
  };

  std::map<std::string, Contents, std::less<>> variables;
};

/// For a lowered module that other tools will finish. They handle a string
/// whole, and an array of numbers one at a time.
void spellLargeDataAsBytes(Operation *module);

} // namespace mlir::kl

#endif
