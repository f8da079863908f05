#include "KernelLaunch/Simulator/Supervisor.h"

#include "Calls.h"
#include "MemoryChecks.h"
#include "Report.h"
#include "Scheduler.h"

#include <utility>

using namespace klsim;

static std::mutex turns;

Supervisor::Supervisor(bool hasChecks, void (*leaveHostCode)())
    : turn(turns), hasChecks(hasChecks) {
  keepFindings(leaveHostCode);
}

Supervisor::~Supervisor() { keepFindings(nullptr); }

/// Views of one array become one loan, since an address has one buffer.
static std::vector<Loan> mergeOverlaps(std::vector<Loan> loans) {
  std::ranges::sort(loans, {}, &Loan::start);
  std::vector<Loan> merged;
  for (Loan &loan : loans) {
    if (merged.empty() || merged.back().end <= loan.start) {
      merged.push_back(std::move(loan));
      continue;
    }
    Loan &last = merged.back();
    last.end = std::max(last.end, loan.end);
    last.name += " and " + loan.name;
    last.isReadOnly &= loan.isReadOnly;
  }
  return merged;
}

void Supervisor::lend(std::vector<Loan> loans) {
  // Registering another program's image may have turned them off.
  areChecksOn = hasChecks;
  Heap &heap = Heap::get();
  for (Loan &loan : mergeOverlaps(std::move(loans))) {
    size_t bytes = loan.end - loan.start;
    if (BufferPtr buffer = heap.adopt(Buffer::Kind::Registered, loan.start,
                                      bytes, std::move(loan.name))) {
      buffer->isLent = true;
      buffer->isReadOnly = loan.isReadOnly;
      lent.push_back(std::move(buffer));
    } else if (BufferPtr own = heap.find(loan.start);
               own && own->holds(loan.start, bytes)) {
      // An earlier call returned it, and the lender may have filled it since.
      markWritten(*own, loan.start, bytes);
    }
  }
}

std::optional<Finding> Supervisor::finish() {
  Timeline::get().recover();
  HostThread::get() = {};
  for (const BufferPtr &buffer : std::exchange(lent, {}))
    Heap::get().release(buffer, /*lingers=*/false);
  return takeFinding();
}

void klsim::blameRunningKernel(const void *stack, std::string_view problem) {
  if (isOnKernelStack(stack))
    fault(Status::LaunchFailure, problem);
}
