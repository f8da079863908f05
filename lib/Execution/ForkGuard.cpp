#include "KernelLaunch/Execution/ForkGuard.h"

#include <memory>
#include <mutex>
#include <pthread.h>
#include <shared_mutex>

using namespace mlir::kl;

namespace {
struct Gate {
  /// A waiting `fork` holds this, so that new work cannot starve it.
  std::mutex entrance;
  std::shared_mutex inside;
};
} // namespace

static Gate gate;
static thread_local unsigned depth = 0;

// Host code may itself fork, and cannot wait for its own guard.
static void closeGate() {
  if (depth != 0)
    return;
  gate.entrance.lock();
  gate.inside.lock();
}

static void openGate() {
  if (depth != 0)
    return;
  gate.inside.unlock();
  gate.entrance.unlock();
}

/// A lock knows its holder by a thread id, which the child does not share.
static void replaceGate() {
  if (depth == 0)
    std::construct_at(&gate);
}

ForkGuard::ForkGuard() {
  [[maybe_unused]] static const int registered =
      pthread_atfork(closeGate, openGate, replaceGate);
  if (depth++ != 0)
    return;
  std::scoped_lock lock(gate.entrance);
  gate.inside.lock_shared();
}

ForkGuard::~ForkGuard() {
  if (--depth == 0)
    gate.inside.unlock_shared();
}
