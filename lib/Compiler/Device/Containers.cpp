#include "Containers.h"

#include "KernelLaunch/Conversion/DeviceBinary.h"
#include "Support/Pages.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"
#include "llvm/TargetParser/Host.h"

using namespace mlir;
using namespace mlir::kl;
using llvm::support::ulittle16_t;
using llvm::support::ulittle32_t;
using llvm::support::ulittle64_t;

namespace {
// NVIDIA documents neither header. These match what `fatbinary` writes, which
// test/Compiler/fatbin.test holds them to.
struct FatBinaryHeader {
  ulittle32_t magic{0xBA55ED50};
  ulittle16_t version{1};
  ulittle16_t headerBytes{sizeof(FatBinaryHeader)};
  ulittle64_t entryBytes;
};

struct EntryHeader {
  enum Kind : uint8_t { PTX = 1, Cubin = 2 };
  enum Flag : uint32_t {
    Linux64 = 0x11,
    ChipSpecific = 0x100000,
    FamilySpecific = 0x200000,
    HasCompatibility = 0x1000000,
  };

  ulittle16_t kind;
  ulittle16_t version{0x0101};
  ulittle32_t headerBytes;
  ulittle64_t payloadBytes;
  ulittle32_t compressedBytes;
  ulittle32_t optionsOffset;
  ulittle16_t minorVersion;
  ulittle16_t majorVersion;
  ulittle32_t sm;
  ulittle64_t identifier;
  ulittle64_t flags;
  std::array<ulittle64_t, 2> compression;
};
static_assert(sizeof(EntryHeader) == 64);
} // namespace

template <typename Record>
static void append(std::string &bytes, const Record &record) {
  bytes.append(reinterpret_cast<const char *>(&record), sizeof(record));
}

static void pad(std::string &bytes, size_t alignment) {
  bytes.resize(llvm::alignTo(bytes.size(), alignment));
}

/// An empty string that need not grow, and so copy, to hold `codes`.
static std::string makeRoomFor(ArrayRef<DeviceCode> codes) {
  constexpr size_t mostOverhead = 8192;
  size_t size = 0;
  for (const DeviceCode &code : codes)
    size += code.binary.size() + code.text.size() + mostOverhead;
  std::string bytes;
  bytes.reserve(size);
  return bytes;
}

/// The section that tells a driver which chips can run a cubin, from sm_100.
static StringRef getCompatibility(StringRef cubin) {
  return readSection(cubin, ".nv.compat").value_or("");
}

static void appendEntry(std::string &bytes, DeviceCode &code,
                        EntryHeader::Kind kind,
                        StringRef assemblerOptions = "") {
  const Chip &chip = *code.chip;
  bool isPTX = kind == EntryHeader::PTX;
  bool hasCompatibility = !isPTX && chip.version >= 100;
  std::string &payload = isPTX ? code.text : code.binary;
  // PTX ends with a NUL.
  size_t payloadBytes = llvm::alignTo(payload.size() + isPTX, 8);

  std::string options;
  if (isPTX || hasCompatibility) {
    StringRef compatibility = isPTX ? "" : getCompatibility(code.binary);
    append(options, ulittle32_t(sizeof(EntryHeader) + 8));
    append(options,
           ulittle32_t(assemblerOptions.size() + compatibility.size()));
    options.append(assemblerOptions).append(1, '\0').append(compatibility);
    pad(options, 8);
  }

  EntryHeader header = {};
  header.kind = kind;
  header.headerBytes = sizeof(header) + options.size();
  header.payloadBytes = payloadBytes;
  header.optionsOffset = options.empty() ? 0 : sizeof(header);
  // For a cubin, the version of its ELF ABI.
  header.majorVersion = isPTX ? code.ptxVersion / 10 : 1;
  header.minorVersion =
      isPTX ? code.ptxVersion % 10 : payload[llvm::ELF::EI_ABIVERSION];
  header.sm = chip.version;
  header.flags = EntryHeader::Linux64 |
                 (chip.isChipSpecific() ? EntryHeader::ChipSpecific : 0) |
                 (chip.isFamilySpecific() ? EntryHeader::FamilySpecific : 0) |
                 (hasCompatibility ? EntryHeader::HasCompatibility : 0);
  append(bytes, header);
  bytes.append(options);
  size_t end = bytes.size() + payloadBytes;
  moveToEnd(bytes, payload);
  bytes.resize(end);
}

std::string mlir::kl::writeFatBinary(MutableArrayRef<DeviceCode> codes,
                                     bool isRelocatable) {
  FatBinaryHeader header = {};
  std::string bytes = makeRoomFor(codes);
  append(bytes, header);
  for (auto [index, code] : llvm::enumerate(codes)) {
    // Several chips may have chosen one prebuilt object.
    if (index != 0 && code.isFat && code.binary == codes[index - 1].binary)
      continue;
    if (code.isFat) {
      std::memcpy(&header, code.binary.data(), sizeof(header));
      bytes +=
          StringRef(code.binary).substr(header.headerBytes, header.entryBytes);
    } else if (!code.binary.empty()) {
      appendEntry(bytes, code, EntryHeader::Cubin);
    }
    if (!code.text.empty())
      appendEntry(bytes, code, EntryHeader::PTX,
                  isRelocatable ? "--compile-only  " : "");
  }
  header = {.entryBytes = ulittle64_t(bytes.size() - sizeof(header))};
  std::memcpy(bytes.data(), &header, sizeof(header));
  return bytes;
}

std::string mlir::kl::writeOffloadBundle(MutableArrayRef<DeviceCode> codes) {
  constexpr size_t alignment = 4096;
  llvm::Triple host(llvm::sys::getProcessTriple());
  std::string bytes = makeRoomFor(codes);
  SmallVector<std::pair<std::string, std::string>> entries = {
      {("host-" + host.getArchName() + "-unknown-linux-gnu-").str(), ""}};
  for (DeviceCode &code : codes)
    entries.emplace_back("hipv4-amdgcn-amd-amdhsa--" +
                             std::string(code.chip->processor()),
                         std::move(code.binary));

  // The index of every chip in the table fits before the first payload.
  std::string index = "__CLANG_OFFLOAD_BUNDLE__";
  bytes.resize(alignment);
  append(index, ulittle64_t(entries.size()));
  for (auto &[id, payload] : entries) {
    pad(bytes, alignment);
    for (size_t field : {bytes.size(), payload.size(), id.size()})
      append(index, ulittle64_t(field));
    index += id;
    moveToEnd(bytes, payload);
  }
  bytes.replace(0, index.size(), index);
  return bytes;
}
