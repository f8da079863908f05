#include "Workers.h"

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <unistd.h>

namespace {
class Workers {
public:
  Workers() {
    for (unsigned core = 1; core < std::thread::hardware_concurrency(); ++core)
      std::thread([this] { serve(); }).detach();
  }

  void run(const std::function<void()> &drain) {
    // A kernel that polls may have let this one in.
    std::unique_lock turn(caller, std::try_to_lock);
    if (!turn)
      return drain();
    {
      std::scoped_lock lock(mutex);
      job = &drain;
      ++jobNumber;
    }
    posted.notify_all();
    drain();
    // A short launch is over before any worker wakes, and waits for none.
    std::unique_lock lock(mutex);
    job = nullptr;
    left.wait(lock, [&] { return busy == 0; });
  }

private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex);
    for (uint64_t served = 0;;) {
      posted.wait(lock, [&] { return job && jobNumber != served; });
      served = jobNumber;
      const std::function<void()> &drain = *job;
      ++busy;
      lock.unlock();
      drain();
      lock.lock();
      if (--busy == 0)
        left.notify_one();
    }
  }

  std::mutex caller;
  std::mutex mutex;
  std::condition_variable posted;
  std::condition_variable left;
  const std::function<void()> *job = nullptr;
  uint64_t jobNumber = 0;
  unsigned busy = 0;
};
} // namespace

void klsim::runOnAllCores(const std::function<void()> &drain) {
  // Never destroyed: a program may exit from any thread at any time.
  static auto *workers = new Workers;
  // A child has none of these threads, and works alone.
  static const pid_t owner = getpid();
  if (getpid() != owner)
    return drain();
  workers->run(drain);
}
