#include "Ptxas.h"

#include "KernelLaunch/Compiler/Blame.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::kl;

/// With a heap of small pages, ptxas spends a quarter of a short run on faults.
static constexpr const char *hugePages =
    "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000:"
    "glibc.malloc.mmap_threshold=0x2000000";

/// Unless told a source file's time and size, ptxas looks them up and writes
/// them into the cubin.
static std::string withFixedFileTimes(StringRef ptx) {
  size_t start = std::min(ptx.find("\n\t.file\t"), ptx.size());
  std::string text = ptx.take_front(start).str();
  for (StringRef line : llvm::split(ptx.substr(start + 1), '\n'))
    text.append("\n").append(line).append(
        line.starts_with("\t.file\t") && line.ends_with('"') ? ", 1, 1" : "");
  return text;
}

/// Names the function around the PTX line that ptxas complains of, if any.
static std::string describeLine(StringRef message, StringRef ptx) {
  SmallVector<StringRef> match;
  size_t line = 0;
  if (!llvm::Regex(", line ([0-9]+);").match(message, &match) ||
      match[1].getAsInteger(10, line))
    return {};
  llvm::Regex definition(R"(\.(entry|func) +(\([^)]*\) *)?([A-Za-z0-9_$]+))");
  std::string name;
  for (StringRef text : llvm::split(ptx, '\n')) {
    if (definition.match(text, &match))
      name = match[3];
    if (--line == 0)
      break;
  }
  return "'" + name + "'";
}

Ptxas::Ptxas(StringRef program, const Chip &chip, const CompileOptions &options,
             bool keepsLog, function_ref<void()> meanwhile)
    : command{program,           "-arch", chip.processor(),
              "/proc/self/fd/3", "-o",    "/proc/self/fd/4"},
      options(options), keepsLog(keepsLog), meanwhile(meanwhile) {
  if (options.host.relocatable)
    command.push_back("--compile-only");
  if (options.hasLineTables)
    command.push_back("--generate-line-info");
  if (keepsLog)
    command.push_back("--verbose");
  if (input.hasKeptWaiting())
    start();
}

void Ptxas::start() {
  OpenFile handle = input.makeHandle();
  process.emplace(command, ArrayRef<const OpenFile *>{&handle, &output},
                  hugePages);
}

llvm::Expected<std::string> Ptxas::run(StringRef ptx) {
  if (std::error_code error = input.fill(withFixedFileTimes(ptx)))
    return llvm::createStringError(
        "cannot pass the PTX to ptxas through /proc: " + error.message());
  if (!input.hasKeptWaiting())
    start();
  meanwhile();
  TimingScope timing = options.time("Run ptxas");
  if (llvm::Error error = process->finish().moveInto(log))
    return error;
  return output.read();
}

FailureOr<std::string> Ptxas::assemble(StringRef ptx, Operation *shard) {
  auto locate = [&](StringRef message) {
    return locateByName(shard, describeLine(message, ptx) + message.str());
  };
  llvm::Expected<std::string> cubin = run(ptx);
  if (!cubin) {
    std::string message = llvm::toString(cubin.takeError());
    return emitError(locate(message), message);
  }
  if (!keepsLog && !log.empty())
    emitWarning(locate(log), StringRef(log).trim());
  if (!StringRef(*cubin).starts_with(llvm::ELF::ElfMagic))
    return emitError(shard->getLoc()) << command.front() << " wrote no cubin";
  return std::move(*cubin);
}

std::optional<unsigned> Ptxas::askNewestPTX(StringRef program) {
  std::string banner =
      llvm::expectedToOptional(Subprocess({program, "--version"}).finish())
          .value_or("");
  SmallVector<StringRef> match;
  unsigned minor = 0;
  if (!llvm::Regex(R"(release 12\.([0-9]+))").match(banner, &match) ||
      match[1].getAsInteger(10, minor))
    return std::nullopt;
  // CUDA 12.0 has PTX 8.0, and 12.6 brought no new one.
  return 80 + (minor <= 5 ? minor : minor - 1);
}
