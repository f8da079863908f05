#include "ResourceReport.h"

#include "KernelLaunch/Compiler/Resources.h"
#include "KernelLaunch/Dialect/IR/Kernel.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::kl;

/// The kernel's only size, or else the largest that has the best occupancy.
static int64_t chooseBlockThreads(Kernel kernel, const Chip &chip,
                                  const Resources &used) {
  if (std::optional<Dims> block = kernel.getKnownBlock())
    return volume(*block);
  auto [fewest, best] = kernel.getThreadRange(chip);
  for (int64_t threads = best - (best % chip.waveSize); threads >= fewest;
       threads -= chip.waveSize)
    if (getOccupancy(chip, used, threads) > getOccupancy(chip, used, best))
      best = threads;
  return best;
}

std::string mlir::kl::writeResourceReport(ArrayRef<gpu::GPUModuleOp> shards,
                                          ArrayRef<DeviceCode> codes) {
  constexpr const char *row = "{0,-15}{1,9}{2,9}{3,9}{4,9}{5,11}  {6}\n";
  std::string text = llvm::formatv(row, "Chip", "Registers", "Spilled",
                                   "Shared", "Threads", "Occupancy", "Kernel");
  for (auto [index, code] : llvm::enumerate(codes)) {
    gpu::GPUModuleOp shard = shards[index * shards.size() / codes.size()];
    const Chip &chip = *code.chip;
    ResourceTable table = readResources(code.binary, code.text, chip);
    for (Kernel kernel : getKernels(shard)) {
      auto found = table.find(kernel.getName());
      if (found == table.end())
        continue;
      const Resources &used = found->second;
      int64_t threads = chooseBlockThreads(kernel, chip, used);
      text +=
          llvm::formatv(row, nameOf(chip), used.registers, used.spilledBytes,
                        used.sharedBytes, threads,
                        std::to_string(getOccupancy(chip, used, threads)) + "%",
                        kernel.getSourceName());
    }
  }
  return text;
}
