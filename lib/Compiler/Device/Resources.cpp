#include "KernelLaunch/Compiler/Resources.h"

#include "KernelLaunch/Conversion/DeviceBinary.h"
#include "KernelLaunch/Target/RuntimeAPI.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELF.h"

using namespace llvm;
using namespace mlir::kl;
using Binary = object::ELF64LEFile;

template <typename Value>
static Value orEmpty(Expected<Value> value) {
  return expectedToOptional(std::move(value)).value_or(Value());
}

static const Binary::Elf_Shdr *findSection(const Binary &binary,
                                           StringRef name) {
  for (const Binary::Elf_Shdr &section : orEmpty(binary.sections()))
    if (orEmpty(binary.getSectionName(section)) == name)
      return &section;
  return nullptr;
}

/// The tests hold this to what `ptxas -v` prints.
static void readCubin(const Binary &cubin, const Chip &chip,
                      ResourceTable &table) {
  constexpr char registerCount = 0x2F;
  // From sm_90, a kernel's section starts with the driver's own.
  int64_t reserved =
      chip.version >= 90 ? chip.multiprocessor.reservedSharedBytes : 0;
  StringRef bytes = toStringRef(ArrayRef(cubin.base(), cubin.getBufSize()));
  const Binary::Elf_Shdr *symbols = findSection(cubin, ".symtab");
  StringRef names = readSection(bytes, ".strtab").value_or("");
  auto readRecord = [&](char tag, StringRef payload) {
    if (!symbols || tag != registerCount || payload.size() != 8)
      return;
    const Binary::Elf_Sym *symbol = orEmpty(
        cubin.getSymbol(symbols, support::endian::read32le(payload.data())));
    if (!symbol)
      return;
    StringRef name = orEmpty(symbol->getName(names));
    const Binary::Elf_Shdr *shared =
        findSection(cubin, (".nv.shared." + name).str());
    int64_t size = shared ? static_cast<int64_t>(shared->sh_size) : 0;
    table.try_emplace(
        name,
        Resources{.registers = support::endian::read32le(payload.data() + 4),
                  .sharedBytes = std::max<int64_t>(size - reserved, 0)});
  };
  forEachInfoRecord(readSection(bytes, ".nv.info").value_or(""), readRecord);
}

/// The line after a kernel's heading has its stack, stores and loads.
static void readSpills(StringRef log, ResourceTable &table) {
  for (StringRef entry : drop_begin(split(log, "Function properties for "))) {
    auto [name, figures] = entry.split('\n');
    if (auto found = table.find(name); found != table.end())
      figures.split(", ").second.consumeInteger(10, found->second.spilledBytes);
  }
}

static void readCodeObject(const Binary &code, ResourceTable &table) {
  const Binary::Elf_Shdr *notes = findSection(code, ".note");
  if (!notes)
    return;
  Error error = Error::success();
  for (const Binary::Elf_Note &note : code.notes(*notes, error)) {
    msgpack::Document metadata;
    if (note.getType() != ELF::NT_AMDGPU_METADATA ||
        !metadata.readFromBlob(note.getDescAsStringRef(4), /*Multi=*/false))
      continue;
    for (msgpack::DocNode &node :
         metadata.getRoot().getMap()["amdhsa.kernels"].getArray()) {
      msgpack::MapDocNode &kernel = node.getMap();
      auto read = [&](StringRef key) {
        return static_cast<int64_t>(kernel[key].getUInt());
      };
      table.try_emplace(
          kernel[".name"].getString(),
          Resources{read(".vgpr_count"), read(".sgpr_count"),
                    4 * (read(".vgpr_spill_count") + read(".sgpr_spill_count")),
                    read(".group_segment_fixed_size")});
    }
  }
  consumeError(std::move(error));
}

static void readBinary(StringRef bytes, const Chip &chip,
                       ResourceTable &table) {
  std::optional<Binary> binary = expectedToOptional(Binary::create(bytes));
  if (!binary || !binary->getHeader().checkMagic())
    return;
  if (chip.vendor == Vendor::NVIDIA)
    readCubin(*binary, chip, table);
  else
    readCodeObject(*binary, table);
}

ResourceTable mlir::kl::readResources(StringRef binary, StringRef log,
                                      const Chip &chip) {
  ResourceTable table;
  readBinary(binary, chip, table);
  readSpills(log, table);
  return table;
}

ResourceTable mlir::kl::readEmbeddedResources(StringRef object,
                                              const Chip &chip) {
  ResourceTable table;
  StringRef images =
      readSection(object, getRuntimeAPI(chip.vendor).imageSection).value_or("");
  // Both vendors' containers hold their binaries whole and aligned.
  for (size_t start = images.find(ELF::ElfMagic); start != StringRef::npos;
       start = images.find(ELF::ElfMagic, start + 1))
    if (start % 8 == 0)
      readBinary(images.substr(start), chip, table);
  return table;
}
