#include "KernelLaunch/Dialect/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::kl;

static StringRef getNearestChip(StringRef name) {
  return llvm::min_element(allChips(),
                           [&](const Chip &left, const Chip &right) {
                             return name.edit_distance_insensitive(left.name) <
                                    name.edit_distance_insensitive(right.name);
                           })
      ->name;
}

FailureOr<Chips> mlir::kl::parseChips(ArrayRef<std::string> names,
                                      MLIRContext *context) {
  if (names.empty())
    return Chips{getDefaultChip()};
  auto emitError = [&] { return mlir::emitError(UnknownLoc::get(context)); };
  Chips chips;
  for (const std::string &name : names) {
    const Chip *chip = findChip(name);
    if (!chip)
      return emitError() << "unknown chip '" << name << "'; did you mean '"
                         << getNearestChip(name) << "'?";
    for (const Chip *other : chips) {
      if (other->vendor != chip->vendor)
        return emitError() << nameOf(*other) << " and " << nameOf(*chip)
                           << " use different runtimes; compile once for each "
                              "vendor";
      if (other != chip && other->processor() == chip->processor())
        return emitError() << nameOf(*other) << " and " << nameOf(*chip)
                           << " are one chip; choose one wave size";
    }
    if (!llvm::is_contained(chips, chip))
      chips.push_back(chip);
  }
  // The table lists older chips first.
  llvm::sort(chips);
  return chips;
}
