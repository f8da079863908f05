#include "Report.h"

#include "Scheduler.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

using namespace klsim;

std::string klsim::countBytes(uint64_t count) {
  return concat(count, count == 1 ? " byte" : " bytes");
}

std::string klsim::describe(const Site *site) {
  if (!site || !site->file)
    return "an unknown place";
  return concat(site->file, ':', site->line, ':', site->column);
}

std::string klsim::describe(const Dims &dims) {
  return concat('(', dims[0], ", ", dims[1], ", ", dims[2], ')');
}

std::string_view klsim::describeAccess(uint32_t flags) {
  if (!(flags & Site::Writes))
    return "read";
  return flags & Site::Reads ? "atomic update" : "write";
}

std::string klsim::describeThread(const char *kernel, const Dims &block,
                                  const Dims &thread) {
  return concat("kernel '", kernel, "', block ", describe(block), ", thread ",
                describe(thread));
}

std::string klsim::describeOffset(int64_t offset, uint64_t size,
                                  std::string_view object) {
  if (offset < 0)
    return concat(countBytes(-static_cast<uint64_t>(offset)), " before ",
                  object);
  if (static_cast<uint64_t>(offset) >= size)
    return concat(countBytes(offset - size), " past the end of ", object);
  return concat("byte ", offset, " of ", object);
}

/// Not null while findings are kept.
static std::atomic<void (*)()> hostCodeExit = nullptr;
static std::mutex findingMutex;
static std::optional<Finding> firstFinding;

void klsim::keepFindings(void (*leaveHostCode)()) {
  hostCodeExit = leaveHostCode;
}

std::optional<Finding> klsim::takeFinding() {
  std::scoped_lock lock(findingMutex);
  return std::exchange(firstFinding, std::nullopt);
}

void klsim::leaveHostCode() {
  hostCodeExit.load()();
  std::abort();
}

void klsim::print(const Site *site, std::string_view headline,
                  std::initializer_list<std::string> details) {
  std::string message(headline);
  for (const std::string &detail : details)
    if (!detail.empty())
      message += "\n  " + detail;
  bool hasPlace = site && site->file;
  if (hostCodeExit) {
    std::scoped_lock lock(findingMutex);
    if (!firstFinding)
      firstFinding =
          hasPlace ? Finding{site->file, site->line, site->column, message}
                   : Finding{.message = message};
    return;
  }
  flushDeviceOutput();
  std::fflush(stdout);
  std::fputs(
      concat(hasPlace ? describe(site) + ": " : "", "error: ", message, '\n')
          .c_str(),
      stderr);
}

void klsim::report(const Site *site, std::string_view headline,
                   std::initializer_list<std::string> details) {
  if (hostCodeExit) {
    print(site, headline, details);
    // Kernels cannot be unwound.
    if (isOnKernelStack(__builtin_frame_address(0)))
      abandonLaunch(Status::LaunchFailure);
    throw Abandoned();
  }
  // Never released, so that there is one report.
  static std::mutex reporting;
  reporting.lock();
  print(site, headline, details);
  // Exit handlers would wait for the work that is being reported.
  std::_Exit(EXIT_FAILURE);
}
