#include "KernelLaunch/Conversion/DeviceBinary.h"

#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Endian.h"

using namespace mlir;

std::optional<StringRef> mlir::kl::readSection(StringRef elf,
                                               const Twine &name) {
  auto file =
      llvm::expectedToOptional(llvm::object::ObjectFile::createELFObjectFile(
          {elf, ""}, /*InitContent=*/false));
  if (!file)
    return std::nullopt;
  std::string wanted = name.str();
  for (llvm::object::SectionRef section : (*file)->sections())
    if (llvm::expectedToOptional(section.getName()) == wanted)
      return llvm::expectedToOptional(section.getContents());
  return std::nullopt;
}

/// NVIDIA does not document this. A record is a format, a tag, and two bytes
/// that are a value or, in one format, the size of what follows.
void mlir::kl::forEachInfoRecord(StringRef section,
                                 function_ref<void(char, StringRef)> visit) {
  constexpr char sizedFormat = 4;
  while (section.size() >= 4) {
    size_t size = section[0] == sizedFormat
                      ? llvm::support::endian::read16le(section.data() + 2)
                      : 0;
    visit(section[1], section.substr(4, size));
    section = section.substr(4 + size);
  }
}
