// Hashes IR by its contents, the same in every process.

#ifndef KERNELLAUNCH_DIALECT_TRANSFORMS_FINGERPRINT_H
#define KERNELLAUNCH_DIALECT_TRANSFORMS_FINGERPRINT_H

#include "mlir/IR/Operation.h"

namespace mlir::kl {

using Digest = std::pair<uint64_t, uint64_t>;

Digest digestOf(StringRef bytes);

/// Remembers the types and attributes that it has seen, so keep one for many
/// ops.
class Fingerprinter {
public:
  /// Without `withLocations`, only those count that compiled code would print.
  explicit Fingerprinter(bool withLocations) : withLocations(withLocations) {}

  /// Of all but the name of `root`.
  Digest operator()(Operation *root);

  /// Called with each op's location, for a hash of the caller's own.
  std::function<Digest(Location)> hashLocation;

private:
  void add(Digest digest);
  void addNumberOf(const void *thing);
  void add(Operation *op, bool isRoot, bool needsLocations);
  Digest hash(Attribute attribute);
  Digest hash(Type type);
  Digest hashAfresh(Attribute attribute);

  bool withLocations;
  std::vector<uint64_t> words;
  DenseMap<const void *, uint64_t> numbers;
  DenseMap<const void *, Digest> known;
  DenseMap<Attribute, uint64_t> distinct;
};

} // namespace mlir::kl

#endif
