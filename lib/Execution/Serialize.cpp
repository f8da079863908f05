// An executable as bytes: a hash, then its recipe as a MessagePack map.

#include "KernelLaunch/Execution/Executable.h"
#include "KernelLaunch/Execution/ForkGuard.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Host.h"

using namespace mlir;
using namespace mlir::kl;
namespace msgpack = llvm::msgpack;

static constexpr size_t hashBytes = 8;

/// Code is kept only by the version that made it, on the same kind of host.
static std::string getProducer() {
  return KL_VERSION " " + llvm::sys::getProcessTriple();
}

template <typename Visit>
static void forEachField(Recipe &recipe, Visit visit) {
  visit("source", recipe.source);
  visit("source_name", recipe.sourceName);
  visit("targets", recipe.targets);
  visit("device", recipe.device);
  visit("device_libraries", recipe.deviceLibraries);
  visit("host_libraries", recipe.hostLibraries);
  visit("line_tables", recipe.hasLineTables);
  visit("checks", recipe.hasChecks);
  visit("optimizes", recipe.optimizes);
  visit("floats", recipe.floats);
  visit("cache", recipe.usesCache);
  visit("gpu_object", recipe.gpuObject);
}

static void write(msgpack::DocNode &node, const std::string &text) {
  node = StringRef(text);
}
template <typename Number>
static void write(msgpack::DocNode &node, const Number &number) {
  node = static_cast<uint64_t>(number);
}
static void write(msgpack::DocNode &node,
                  const std::vector<std::string> &texts) {
  msgpack::ArrayDocNode &array = node.getArray(/*Convert=*/true);
  for (auto [index, text] : llvm::enumerate(texts))
    write(array[index], text);
}

// A field that another version did not write keeps its default.
static bool is(msgpack::DocNode &node, msgpack::Type kind) {
  return !node.isEmpty() && node.getKind() == kind;
}
static void read(msgpack::DocNode &node, std::string &text) {
  if (is(node, msgpack::Type::String))
    text = node.getString();
}
template <typename Number>
static void read(msgpack::DocNode &node, Number &number) {
  if (is(node, msgpack::Type::UInt))
    number = static_cast<Number>(node.getUInt());
}
static void read(msgpack::DocNode &node, std::vector<std::string> &texts) {
  for (msgpack::DocNode &item : node.getArray(/*Convert=*/true))
    read(item, texts.emplace_back());
}

std::string Executable::serialize() {
  ForkGuard guard;
  std::scoped_lock lock(mutex);
  msgpack::Document document;
  msgpack::MapDocNode &fields = document.getRoot().getMap(/*Convert=*/true);
  std::string producer = getProducer();
  write(fields["producer"], producer);
  forEachField(recipe, [&](StringRef name, const auto &field) {
    write(fields[name], field);
  });
  std::string body;
  document.writeToBlob(body);
  std::string hash(hashBytes, '\0');
  llvm::support::endian::write64le(hash.data(), llvm::xxh3_64bits(body));
  return hash + body;
}

std::unique_ptr<Executable>
Executable::deserialize(StringRef bytes, const KlCallbacks &callbacks) {
  StringRef body = bytes.substr(hashBytes);
  msgpack::Document document;
  if (body.empty() ||
      llvm::support::endian::read64le(bytes.data()) !=
          llvm::xxh3_64bits(body) ||
      !document.readFromBlob(body, /*Multi=*/false)) {
    reportError(callbacks, KlCompileError, {},
                "these bytes are not a saved executable, or are damaged");
    return nullptr;
  }
  msgpack::MapDocNode &fields = document.getRoot().getMap(/*Convert=*/true);
  Recipe recipe;
  forEachField(recipe,
               [&](StringRef name, auto &field) { read(fields[name], field); });
  std::string producer;
  read(fields["producer"], producer);
  if (producer != getProducer())
    recipe.gpuObject.clear();
  return create(std::move(recipe), callbacks);
}
