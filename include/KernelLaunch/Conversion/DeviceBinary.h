// Reads cubins and code objects.

#ifndef KERNELLAUNCH_CONVERSION_DEVICEBINARY_H
#define KERNELLAUNCH_CONVERSION_DEVICEBINARY_H

#include "mlir/Support/LLVM.h"

#include <optional>

namespace mlir::kl {

/// Nothing unless `elf`, which must be aligned, has a section of that name.
std::optional<StringRef> readSection(StringRef elf, const Twine &name);

/// Visits the records of one of a cubin's `.nv.info` sections.
void forEachInfoRecord(StringRef section,
                       function_ref<void(char tag, StringRef payload)> visit);

} // namespace mlir::kl

#endif
