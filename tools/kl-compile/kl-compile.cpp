// Compiles kernels and their launches into one object.

#include "CommandLine.h"
#include "CompileFlags.h"
#include "CrashReproducer.h"
#include "KernelLaunch/Compiler/Compiler.h"
#include "KernelLaunch/Compiler/OutputFile.h"
#include "KernelLaunch/Compiler/Session.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

#include <malloc.h>

using namespace mlir;
using namespace mlir::kl;
namespace cl = llvm::cl;

namespace {
enum class Emit : uint8_t {
  Object,
  Shared,
  Header,
  LLVM,
  DeviceLLVM,
  PTX,
  Assembly,
  Resources
};

struct Options {
  cl::OptionCategory category{"kl-compile options"};
  cl::opt<std::string> input{cl::Positional, cl::Required, cl::cat(category),
                             cl::desc("<input, or - for standard input>")};
  cl::opt<std::string> output{
      "o", cl::cat(category), cl::value_desc("file"),
      cl::desc("Where to write; by default the input's name with .o or .so, or "
               "standard output for text")};
  cl::list<std::string> targets{
      "target", cl::CommaSeparated, cl::cat(category), cl::value_desc("chips"),
      cl::desc("Chips of one vendor, such as sm_80,sm_90 or gfx942")};
  cl::opt<Emit> emit{
      "emit", cl::cat(category), cl::desc("What to write"),
      cl::init(Emit::Object),
      cl::values(
          clEnumValN(Emit::Object, "obj",
                     "A host object with its device images"),
          clEnumValN(Emit::Shared, "shared", "That object as a shared library"),
          clEnumValN(Emit::Header, "header",
                     "C, CUDA and HIP declarations of its contents"),
          clEnumValN(Emit::LLVM, "llvm", "That object's LLVM IR"),
          clEnumValN(Emit::DeviceLLVM, "device-llvm", "The kernels' LLVM IR"),
          clEnumValN(Emit::PTX, "ptx", "The kernels' PTX"),
          clEnumValN(Emit::Assembly, "asm", "The kernels' PTX or AMD assembly"),
          clEnumValN(
              Emit::Resources, "resources",
              "Each kernel's registers, spills, shared memory and occupancy"))};
  cl::opt<Embed> embed{"embed", cl::cat(category), cl::init(Embed::Default),
                       cl::desc("What an NVIDIA image holds"),
                       getEmbedValues()};
  cl::opt<Executor> device{
      "device", cl::cat(category), cl::desc("What runs the object's kernels"),
      cl::values(clEnumValN(Executor::GPU, "gpu",
                            "The vendor's runtime (the default)"),
                 clEnumValN(Executor::Simulator, "sim",
                            "libKLSimulator, on the CPU"))};
  CompileFlags code{category};
  AboutFlags about{category};
  cl::opt<unsigned> jobs{
      "j", cl::Prefix, cl::cat(category), cl::value_desc("N"),
      cl::desc("Threads to use; one for each core by default")};
  cl::opt<bool> timing{"timing", cl::cat(category),
                       cl::desc("Say where the time went")};
  cl::opt<std::string> temporaries{
      "save-temps", cl::cat(category), cl::value_desc("folder"),
      cl::desc("Keep the code of each stage there")};
};

/// MLIR's own table subtracts stages that ran side by side from the total.
class TimingTable : public OutputStrategy {
public:
  TimingTable() : OutputStrategy(llvm::errs()) {}

  void printHeader(const TimeRecord &) final {
    os << "      ms  Stage, summed over threads\n";
  }
  void printFooter() final {}
  void printTime(const TimeRecord &time, const TimeRecord &) final {
    os << llvm::format("%8.1f  ", 1000 * time.user);
  }
  void printListEntry(StringRef name, const TimeRecord &time,
                      const TimeRecord &, bool isLast) final {
    if (isLast)
      os << llvm::format("%8.1f  Elapsed\n", 1000 * time.wall);
  }
  void printTreeEntry(unsigned indent, StringRef name, const TimeRecord &time,
                      const TimeRecord &total) final {
    printTime(time, total);
    os.indent(indent) << name << "\n";
  }
  void printTreeEntryEnd(unsigned, bool) final {}
};

/// Appears once a compile has taken a second, and goes when it is done.
class ProgressLine {
public:
  void operator()(size_t done, size_t total) const {
    if (std::chrono::steady_clock::now() - start < std::chrono::seconds(1))
      return;
    // The cursor stays at the left, where any message will overwrite the line.
    llvm::errs() << "\033[K";
    if (done != total)
      llvm::errs() << "compiling: " << done << " of " << total << " shards\r";
  }

private:
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
};
} // namespace

static Output getOutput(Emit emit) {
  switch (emit) {
  case Emit::Object:
    return Output::Object;
  case Emit::Shared:
    return Output::SharedLibrary;
  case Emit::Header:
    return Output::Header;
  case Emit::LLVM:
    return Output::HostLLVM;
  case Emit::DeviceLLVM:
    return Output::DeviceLLVM;
  case Emit::PTX:
  case Emit::Assembly:
    return Output::Assembly;
  case Emit::Resources:
    return Output::Resources;
  }
  llvm_unreachable("unknown output kind");
}

static std::string getOutputPath(const Options &options) {
  if (!options.output.empty())
    return options.output;
  if (options.emit != Emit::Object && options.emit != Emit::Shared)
    return "-";
  StringRef stem =
      options.input == "-" ? "a" : llvm::sys::path::stem(options.input);
  return (stem + (options.emit == Emit::Object ? ".o" : ".so")).str();
}

static LogicalResult run(Options &options, Session &session) {
  if (options.targets.empty())
    return session.emitError()
           << "name a chip with --target, such as sm_90 or gfx942";
  FailureOr<Chips> chips = parseChips(options.targets, session.getContext());
  if (failed(chips))
    return failure();
  if (options.emit == Emit::PTX && chips->front()->vendor != Vendor::NVIDIA)
    return session.emitError() << "PTX is for NVIDIA chips; use --emit=asm for "
                               << nameOf(*chips->front());
  std::string path = getOutputPath(options);
  if (llvm::sys::fs::equivalent(path, options.input))
    return session.emitError() << "the output '" << path << "' is the input";

  CompileOptions compiling = options.code.take(*chips);
  compiling.embed = options.embed;
  DefaultTimingManager clock;
  clock.setEnabled(options.timing);
  clock.setOutput(std::make_unique<TimingTable>());
  TimingScope whole = clock.getRootScope();
  compiling.timer = clock.getRootTimer();
  if (llvm::errs().is_displayed())
    compiling.onProgress = ProgressLine();
  std::atomic<bool> hasLostFile = false;
  if (!options.temporaries.empty()) {
    if (std::error_code error =
            llvm::sys::fs::create_directories(options.temporaries))
      return session.emitError() << "cannot make '" << options.temporaries
                                 << "': " << error.message();
    compiling.onTemporary = [&](const Twine &name, StringRef bytes) {
      if (!hasLostFile &&
          failed(writeOutput((options.temporaries + "/" + name).str(), bytes,
                             session.getContext())))
        hasLostFile = true;
    };
  }
  FailureOr<std::string> bytes =
      compileFile(session, options.input, compiling, getOutput(options.emit),
                  options.device);
  if (failed(bytes) || hasLostFile)
    return failure();
  return writeOutput(path, *bytes, session.getContext());
}

// NOLINTNEXTLINE(misc-use-internal-linkage): kl_add_tool renames it.
int main(int argc, char **argv) {
  // Each small step by which a heap grows would interrupt the other threads.
  mallopt(M_TOP_PAD, 16 << 20);
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv,
                              "Compiles kernels and their launches\n");
  blockFileSizeSignal();
  Session session(options.jobs);
  std::optional<CrashReproducer> reproducer(std::in_place, session,
                                            ArrayRef<const char *>(argv, argc),
                                            options.input);
  LogicalResult result = run(options, session);
  reproducer.reset();
  // Tearing down the context would add a tenth to a small compile.
  std::_Exit(succeeded(result) ? EXIT_SUCCESS : EXIT_FAILURE);
}
