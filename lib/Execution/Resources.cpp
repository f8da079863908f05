#include "Resources.h"

#include "KernelLaunch/Target/RuntimeAPI.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELF.h"

using namespace llvm;
using namespace mlir::kl;
using Binary = object::ELF64LEFile;
using Table = StringMap<KlResources>;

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

static StringRef readSection(const Binary &binary, StringRef name) {
  const Binary::Elf_Shdr *section = findSection(binary, name);
  return section ? toStringRef(orEmpty(binary.getSectionContents(*section)))
                 : StringRef();
}

/// NVIDIA does not document this. The tests hold it to what `ptxas -v` prints.
static void readCubin(const Binary &cubin, const Chip &chip, Table &table) {
  constexpr char hasPayload = 4;
  constexpr char registerCount = 0x2F;
  // The driver's own shared memory, which comes first from sm_90.
  int64_t reserved = chip.version >= 90 ? 1024 : 0;
  const Binary::Elf_Shdr *symbols = findSection(cubin, ".symtab");
  // A record is a format, an attribute, a 16-bit size, and maybe a payload.
  for (StringRef rest = readSection(cubin, ".nv.info");
       symbols && rest.size() >= 4;) {
    size_t size =
        rest[0] == hasPayload ? support::endian::read16le(rest.data() + 2) : 0;
    StringRef payload = rest.substr(4, size);
    bool isCount = rest[1] == registerCount && payload.size() == 8;
    rest = rest.substr(4 + size);
    const Binary::Elf_Sym *symbol =
        isCount ? orEmpty(cubin.getSymbol(
                      symbols, support::endian::read32le(payload.data())))
                : nullptr;
    if (!symbol)
      continue;
    StringRef name = orEmpty(symbol->getName(readSection(cubin, ".strtab")));
    const Binary::Elf_Shdr *shared =
        findSection(cubin, (".nv.shared." + name).str());
    int64_t bytes = shared ? static_cast<int64_t>(shared->sh_size) : 0;
    table.try_emplace(name,
                      KlResources{support::endian::read32le(payload.data() + 4),
                                  std::max<int64_t>(bytes - reserved, 0)});
  }
}

static void readCodeObject(const Binary &code, Table &table) {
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
          KlResources{read(".vgpr_count"), read(".group_segment_fixed_size")});
    }
  }
  consumeError(std::move(error));
}

Table mlir::kl::readResources(StringRef object, const Chip &chip) {
  Table table;
  std::optional<Binary> host = expectedToOptional(Binary::create(object));
  StringRef images =
      host ? readSection(*host, getRuntimeAPI(chip.vendor).imageSection) : "";
  // Both vendors' containers hold their binaries whole and aligned.
  for (size_t start = images.find(ELF::ElfMagic); start != StringRef::npos;
       start = images.find(ELF::ElfMagic, start + 1)) {
    std::optional<Binary> binary =
        start % 8 == 0
            ? expectedToOptional(Binary::create(images.substr(start)))
            : std::nullopt;
    if (binary && chip.vendor == Vendor::NVIDIA)
      readCubin(*binary, chip, table);
    else if (binary)
      readCodeObject(*binary, table);
  }
  return table;
}
