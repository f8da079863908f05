// Moves the images' section to the end of the object, where it can have any
// size.

#include "AttachImages.h"

#include "Support/Pages.h"
#include "llvm/Object/ELF.h"

using namespace mlir;
using namespace mlir::kl;
using llvm::cantFail;
using ELF = llvm::object::ELF64LE;

/// LLVM's reader gives only constant views of the bytes.
template <typename Record>
static Record &edit(const Record &record) {
  return const_cast<Record &>(record);
}

void mlir::kl::attachImages(std::string &object, std::vector<Image> images) {
  if (images.empty())
    return;
  auto file = cantFail(llvm::object::ELFFile<ELF>::create(object));
  ELF::ShdrRange sections = cantFail(file.sections());
  const ELF::Shdr *table =
      llvm::find_if(sections, [](const ELF::Shdr &section) {
        return section.sh_type == llvm::ELF::SHT_SYMTAB;
      });
  ELF::SymRange symbols = cantFail(file.symbols(table));
  StringRef names = cantFail(file.getStringTableForSymtab(*table));
  llvm::StringMap<const ELF::Sym *> byName;
  for (const ELF::Sym &symbol : symbols)
    if (symbol.getType() == llvm::ELF::STT_OBJECT)
      byName[cantFail(symbol.getName(names))] = &symbol;
  unsigned index = byName.lookup(images.front().symbol)->st_shndx;
  ELF::Shdr &section = edit(sections[index]);
  uint64_t alignment = section.sh_addralign;

  DenseMap<int64_t, int64_t> moves;
  uint64_t size = 0;
  for (const Image &image : images) {
    ELF::Sym &symbol = edit(*byName.lookup(image.symbol));
    size = llvm::alignTo(size, alignment);
    moves[static_cast<int64_t>(symbol.st_value)] = static_cast<int64_t>(size);
    symbol.st_value = size;
    symbol.st_size = image.bytes.size();
    size += image.bytes.size();
  }
  // A local symbol is referred to by its offset in the section.
  for (const ELF::Shdr &other : sections)
    if (other.sh_type == llvm::ELF::SHT_RELA)
      for (const ELF::Rela &relocation : cantFail(file.relas(other)))
        if (const ELF::Sym &symbol = symbols[relocation.getSymbol(false)];
            symbol.st_shndx == index &&
            symbol.getType() == llvm::ELF::STT_SECTION)
          edit(relocation).r_addend = moves.lookup(relocation.r_addend);

  uint64_t start = llvm::alignTo(object.size(), alignment);
  section.sh_offset = start;
  section.sh_size = size;
  object.reserve(start + size);
  for (Image &image : images) {
    object.resize(llvm::alignTo(object.size(), alignment));
    moveToEnd(object, image.bytes);
  }
}
