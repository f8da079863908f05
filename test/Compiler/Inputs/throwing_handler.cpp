#include <cstdint>
#include <cstdio>

namespace {
struct Failure {
  char text[4096];
};
} // namespace

extern "C" {
void launch(int64_t blocks);
void require_zero(int64_t n);

void kl_on_error(const char *operation, const char *kernel,
                 const char *location, int code, const char *message) {
  Failure failure;
  std::snprintf(failure.text, sizeof(failure.text), "%s|%s|%s|%d|%s", operation,
                kernel, location, code, message);
  throw failure;
}
}

int main() {
  void (*functions[])(int64_t) = {launch, require_zero};
  for (auto *function : functions) {
    try {
      // Cut to 32 bits, this would be a valid grid.
      function((int64_t(1) << 32) + 1);
    } catch (const Failure &failure) {
      std::printf("caught %s\n", failure.text);
    }
  }
}
