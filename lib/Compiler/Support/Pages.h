// Keeps a model's weights from being in memory more often than they must.

#ifndef KERNELLAUNCH_LIB_COMPILER_SUPPORT_PAGES_H
#define KERNELLAUNCH_LIB_COMPILER_SUPPORT_PAGES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Process.h"

#include <sys/mman.h>

namespace mlir::kl {

/// Returns the whole pages within `bytes` to the system. Those of a mapped file
/// come back when read; others are lost.
inline void releasePages(llvm::StringRef bytes) {
  void *start = const_cast<char *>(bytes.data());
  size_t size = bytes.size();
  size_t page = llvm::sys::Process::getPageSizeEstimate();
  if (std::align(page, page, start, size))
    madvise(start, size - (size % page), MADV_DONTNEED);
}

/// Moves `source` to the end of `target`, a piece at a time.
inline void moveToEnd(std::string &target, std::string &source) {
  constexpr size_t pieceBytes = 4 << 20;
  llvm::StringRef rest = source;
  for (; rest.size() > pieceBytes; rest = rest.drop_front(pieceBytes)) {
    target += rest.take_front(pieceBytes);
    releasePages(rest.take_front(pieceBytes));
  }
  target += rest;
  source.clear();
  source.shrink_to_fit();
}

} // namespace mlir::kl

#endif
