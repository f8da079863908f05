#ifndef KERNELLAUNCH_LIB_COMPILER_HOST_CACHEDHOSTOBJECT_H
#define KERNELLAUNCH_LIB_COMPILER_HOST_CACHEDHOSTOBJECT_H

#include "Support/Cache.h"

namespace mlir::kl {

/// The place of a host object in the cache. Editing a kernel moves the lines of
/// host code, so the key leaves them out and a hit rewrites them.
class CachedHostObject {
public:
  /// `module` has yet to be lowered.
  CachedHostObject(const Cache &cache, ModuleOp module, bool hasLineTables,
                   bool isForLoading);

  std::optional<std::string> load() const;
  void store(StringRef object) const;

private:
  const Cache &cache;
  Digest key;
  /// How messages would name each location, in the order that ops first have
  /// it.
  std::vector<std::string> places;
};

} // namespace mlir::kl

#endif
