#include "CachedHostObject.h"

#include "KernelLaunch/Conversion/Passes.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace mlir;
using namespace mlir::kl;

CachedHostObject::CachedHostObject(const Cache &cache, ModuleOp module,
                                   bool hasLineTables, bool isForLoading)
    : cache(cache) {
  llvm::StringMap<uint64_t> numbers;
  Fingerprinter fingerprint(hasLineTables);
  fingerprint.hashLocation = [&](Location loc) -> Digest {
    std::string place = describePlace(loc);
    auto [entry, isNew] = numbers.try_emplace(place, places.size());
    if (isNew)
      places.push_back(place);
    // A NUL in a file's name would hide the place from `store`.
    if (StringRef(place).rtrim('\0').contains('\0'))
      return digestOf(place);
    return {entry->second, place.size()};
  };
  key = cache.makeKey(isForLoading ? "host, to load" : "host",
                      fingerprint(module));
}

/// Where in `object` its messages are.
static StringRef findStrings(StringRef object) {
  auto file =
      llvm::cantFail(llvm::object::ELF64LEObjectFile::create({object, ""}));
  for (llvm::object::ELFSymbolRef symbol : file.symbols())
    if (llvm::cantFail(symbol.getName()) == stringsSymbol)
      return llvm::cantFail(llvm::cantFail(symbol.getSection())->getContents())
          .substr(llvm::cantFail(symbol.getAddress()), symbol.getSize());
  return {};
}

namespace {
/// Says that the object has `places[number]` at `offset`.
struct Mention {
  uint64_t offset;
  uint64_t number;
};
} // namespace

void CachedHostObject::store(StringRef object) const {
  llvm::StringMap<uint64_t> numbers;
  for (auto [number, place] : llvm::enumerate(places))
    numbers[StringRef(place).split('\0').first] = number;
  std::vector<Mention> mentions;
  for (StringRef rest = findStrings(object); !rest.empty();) {
    auto found = numbers.find(rest.split('\0').first);
    if (found != numbers.end() && rest.starts_with(places[found->second]))
      mentions.push_back(
          {static_cast<uint64_t>(rest.data() - object.data()), found->second});
    rest = rest.split('\0').second.ltrim('\0');
  }
  cache.store(
      key, {object, StringRef(reinterpret_cast<const char *>(mentions.data()),
                              mentions.size() * sizeof(Mention))});
}

std::optional<std::string> CachedHostObject::load() const {
  std::optional<Cache::Parts> parts = cache.load(key);
  if (!parts)
    return std::nullopt;
  std::string &object = parts->front();
  std::vector<Mention> mentions(parts->back().size() / sizeof(Mention));
  llvm::copy(parts->back(), reinterpret_cast<char *>(mentions.data()));
  for (auto [offset, number] : mentions)
    llvm::copy(places[number], &object[offset]);
  return std::move(object);
}
