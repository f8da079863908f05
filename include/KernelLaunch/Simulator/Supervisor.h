// For a process that must outlive the mistakes of the code that it simulates.

#ifndef KERNELLAUNCH_SIMULATOR_SUPERVISOR_H
#define KERNELLAUNCH_SIMULATOR_SUPERVISOR_H

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace klsim {

struct Buffer;

/// A failed check, or a kernel's fault.
struct Finding {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// The headline, and a line for each detail.
  std::string message;
};

/// Host memory that kernels may use for a while.
struct Loan {
  char *start;
  char *end;
  std::string name;
  bool isReadOnly;
};

/// While one exists, a finding abandons the work that it is about, rather than
/// the process. Other threads' supervisors wait their turn.
class Supervisor {
public:
  /// `leaveHostCode` does not return. It is called when host code must not go
  /// on to a load or store.
  Supervisor(bool hasChecks, void (*leaveHostCode)());
  ~Supervisor();

  /// The loans may overlap.
  void lend(std::vector<Loan> loans);

  /// Waits for all work, ends the loans, and makes the devices usable again.
  /// Returns the first finding.
  std::optional<Finding> finish();

private:
  std::scoped_lock<std::mutex> turn;
  bool hasChecks;
  std::vector<std::shared_ptr<Buffer>> lent;
};

/// For a signal handler. If `stack` is that of a kernel, makes `problem` its
/// fault, and does not return.
void blameRunningKernel(const void *stack, std::string_view problem);

} // namespace klsim

#endif
