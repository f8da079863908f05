// Compiles a program and runs its @main, on a GPU or the simulator.

#include "CommandLine.h"
#include "CompileFlags.h"
#include "CrashReproducer.h"
#include "KernelLaunch/Compiler/Session.h"
#include "KernelLaunch/Execution/Program.h"
#include "KernelLaunch/Simulator/Runtime.h"

using namespace mlir;
using namespace mlir::kl;
namespace cl = llvm::cl;

namespace {
enum class Device : uint8_t { Auto, GPU, Simulator };

struct Options {
  cl::OptionCategory category{"kl-run options"};
  cl::opt<std::string> input{cl::Positional, cl::Required, cl::cat(category),
                             cl::desc("<input, or - for standard input>")};
  cl::opt<std::string> target{
      "target", cl::cat(category), cl::value_desc("chip"),
      cl::desc("The chip to compile for; by default the GPU's, or sm_90")};
  cl::opt<Device> device{
      "device", cl::cat(category), cl::desc("Where to run"),
      cl::init(Device::Auto),
      cl::values(clEnumValN(Device::Auto, "auto",
                            "A GPU if there is one, else the simulator"),
                 clEnumValN(Device::GPU, "gpu", "The vendor's runtime"),
                 clEnumValN(Device::Simulator, "sim", "The simulator"))};
  cl::opt<bool> trace{"trace", cl::cat(category),
                      cl::desc("Print each runtime call (simulator)")};
  cl::opt<uint64_t> seed{
      "seed", cl::cat(category),
      cl::desc("Run blocks and threads in another order (simulator)")};
  cl::opt<unsigned> devices{"devices", cl::cat(category), cl::init(1),
                            cl::desc("How many devices there are (simulator)")};
  CompileFlags code{category};
  AboutFlags about{category};
  cl::list<std::string> libraries{
      "shared-libs", cl::CommaSeparated, cl::cat(category),
      cl::value_desc("files"),
      cl::desc("Libraries that define functions which the program calls")};
};
} // namespace

static FailureOr<Placement> place(const Options &options, Session &session) {
  const Chip *target = nullptr;
  if (options.target.getNumOccurrences() != 0) {
    FailureOr<Chips> chips =
        parseChips(options.target.getValue(), session.getContext());
    if (failed(chips))
      return failure();
    target = chips->front();
  }
  std::optional<Executor> executor;
  if (options.device != Device::Auto)
    executor =
        options.device == Device::GPU ? Executor::GPU : Executor::Simulator;
  if (options.trace || options.seed.getNumOccurrences() ||
      options.devices.getNumOccurrences()) {
    if (executor == Executor::GPU)
      return session.emitError()
             << "--trace, --seed and --devices are for the simulator";
    if (options.devices == 0 || options.devices > klsim::maxDevices)
      return session.emitError()
             << "--devices takes 1 to " << klsim::maxDevices;
    executor = Executor::Simulator;
    klsim::configure({options.trace, options.seed, options.devices});
  }
  llvm::Expected<Placement> placement = choosePlacement(executor, target);
  if (!placement)
    return session.emitError() << llvm::toString(placement.takeError());
  return *placement;
}

static void announce(const Placement &placement) {
  llvm::errs() << "kl-run: running on the "
               << (placement.executor == Executor::GPU ? "GPU" : "simulator")
               << " as " << placement.chip->name;
  if (!placement.reason.empty())
    llvm::errs() << " (" << placement.reason << ")";
  llvm::errs() << "\n";
}

static int run(Options &options, Session &session,
               ArrayRef<const char *> arguments) {
  std::optional<CrashReproducer> reproducer(std::in_place, session, arguments,
                                            options.input);
  FailureOr<Placement> placement = place(options, session);
  if (failed(placement))
    return EXIT_FAILURE;
  ModuleOp module = session.load(options.input);
  if (!module || failed(prepareMain(module)))
    return EXIT_FAILURE;
  bool returnsStatus =
      module.lookupSymbol<FunctionOpInterface>("main").getNumResults() != 0;
  std::unique_ptr<Program> program =
      Program::load(module, *placement, options.code.take({placement->chip}),
                    options.libraries);
  reproducer.reset();
  if (!program)
    return EXIT_FAILURE;
  if (options.device == Device::Auto)
    announce(*placement);
  int status = reinterpret_cast<int (*)()>(program->lookup("main"))();
  if (llvm::Error error = waitForGPU(*placement)) {
    session.emitError() << "work that @main did not wait for failed: "
                        << llvm::toString(std::move(error));
    return EXIT_FAILURE;
  }
  return returnsStatus ? status : EXIT_SUCCESS;
}

// NOLINTNEXTLINE(misc-use-internal-linkage): kl_add_tool renames it.
int main(int argc, char **argv) {
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv,
                              "Compiles a program and runs its @main\n");
  Session session(/*jobs=*/0);
  std::exit(run(options, session, ArrayRef<const char *>(argv, argc)));
}
