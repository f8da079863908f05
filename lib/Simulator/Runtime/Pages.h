#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_PAGES_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_PAGES_H

#include <cstddef>
#include <sys/mman.h>

namespace klsim {

/// Address space that takes memory only where it is touched.
class Pages {
public:
  Pages() = default;
  Pages(const Pages &) = delete;
  Pages &operator=(const Pages &) = delete;
  ~Pages() { release(); }

  /// At least `bytes`, which start as zeros when the area is new. Null if there
  /// is no room.
  char *reserve(size_t bytes) {
    if (start && bytes <= size)
      return start;
    release();
    void *mapping = mmap(nullptr, bytes + 1, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
      return nullptr;
    size = bytes;
    return start = static_cast<char *>(mapping);
  }

  /// For an area of which little is touched.
  void avoidHugePages() { madvise(start, size, MADV_NOHUGEPAGE); }

  void release() {
    if (start)
      munmap(start, size + 1);
    start = nullptr;
  }

  char *get() const { return start; }
  bool contains(const char *address) const {
    return start && static_cast<size_t>(address - start) < size;
  }

private:
  char *start = nullptr;
  size_t size = 0;
};

} // namespace klsim

#endif
