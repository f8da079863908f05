#include "LargeData.h"

#include "KernelLaunch/Dialect/IR/KernelABI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace mlir;
using namespace mlir::kl;

/// Smaller tables cost little, and the optimiser may fold loads from them.
static constexpr uint64_t largeBytes = 16 << 10;

/// What `value` repeats to fill `bytes`, or nothing unless MLIR stores it as it
/// lies in memory.
static StringRef getPattern(Attribute value, uint64_t bytes) {
  if (auto text = dyn_cast_if_present<StringAttr>(value))
    return text.size() == bytes ? text.getValue() : "";
  auto elements = dyn_cast_if_present<ElementsAttr>(value);
  if (!elements || elements.getElementType().isInteger(1))
    return {};
  ArrayRef<char> data;
  uint64_t repeats = 1;
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    data = resource.getData();
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value)) {
    data = dense.getRawData();
    repeats = dense.isSplat() ? dense.getNumElements() : 1;
  }
  // Zeros need no room in the file.
  bool isZero = repeats != 1 && llvm::all_of(data, std::logical_not());
  return !isZero && data.size() * repeats == bytes
             ? StringRef(data.data(), data.size())
             : "";
}

/// Whether the object will list `global` by name, in an ordinary section.
static bool getsPlainSymbol(LLVM::GlobalOp global) {
  using enum LLVM::Linkage;
  StringRef name = global.getName();
  return global.getAddrSpace() <= globalAddressSpace &&
         !global.getThreadLocal_() && !global.getSection() && !name.empty() &&
         !name.starts_with(".L") && llvm::all_of(name, llvm::isPrint) &&
         llvm::is_contained({Private, Internal, External}, global.getLinkage());
}

/// Makes each large variable an array of bytes, with the value that `choose`
/// gives for its name, pattern and size. A null one leaves the variable alone.
static void retypeLargeVariables(
    Operation *module,
    function_ref<Attribute(StringRef, StringRef, uint64_t)> choose) {
  Builder b(module->getContext());
  for (auto global : module->getRegion(0).getOps<LLVM::GlobalOp>()) {
    Storage storage = storageOf(global.getType());
    auto bytes = static_cast<uint64_t>(storage.bytes);
    if (bytes < largeBytes || !getsPlainSymbol(global))
      continue;
    StringRef pattern = getPattern(global.getValueOrNull(), bytes);
    Attribute value = pattern.empty()
                          ? Attribute()
                          : choose(global.getName(), pattern, bytes);
    if (!value)
      continue;
    global.setGlobalType(LLVM::LLVMArrayType::get(b.getI8Type(), bytes));
    global.setValueAttr(value);
    if (!global.getAlignment())
      global.setAlignment(std::max<int64_t>(storage.alignment, 16));
  }
}

void mlir::kl::spellLargeDataAsBytes(Operation *module) {
  retypeLargeVariables(
      module, [&](StringRef, StringRef pattern, uint64_t bytes) {
        return pattern.size() == bytes
                   ? StringAttr::get(module->getContext(), pattern)
                   : StringAttr();
      });
}

void LargeData::takeFrom(Operation *module) {
  retypeLargeVariables(module,
                       [&](StringRef name, StringRef pattern, uint64_t bytes) {
                         variables[name.str()] = {pattern, bytes};
                         return LLVM::ZeroAttr::get(module->getContext());
                       });
}

/// The first byte keeps the variable out of the zeroed section. The rest keeps
/// the optimiser from trusting its value, and its name in the symbol table.
static void setPlaceholder(llvm::GlobalVariable &variable, uint64_t bytes) {
  llvm::Type *byte = llvm::Type::getInt8Ty(variable.getContext());
  variable.replaceInitializer(llvm::ConstantStruct::getAnon(
      {llvm::ConstantInt::get(byte, 1),
       llvm::Constant::getNullValue(llvm::ArrayType::get(byte, bytes - 1))}));
  variable.setExternallyInitialized(true);
  if (variable.hasPrivateLinkage())
    variable.setLinkage(llvm::GlobalValue::InternalLinkage);
}

void LargeData::reserveIn(llvm::Module &module) const {
  SmallVector<llvm::GlobalValue *> kept;
  for (const auto &[name, contents] : variables) {
    llvm::GlobalVariable *variable = module.getNamedGlobal(name);
    setPlaceholder(*variable, contents.bytes);
    if (!variable->isConstant())
      kept.push_back(variable);
  }
  // The optimiser might split a writable one into its parts.
  if (!kept.empty())
    llvm::appendToCompilerUsed(module, kept);
}

void LargeData::Contents::writeTo(char *target) const {
  for (uint64_t offset = 0; offset < bytes; offset += pattern.size())
    llvm::copy(pattern, target + offset);
}

void LargeData::fillIn(std::string &object) const {
  if (variables.empty())
    return;
  auto file =
      llvm::cantFail(llvm::object::ELF64LEObjectFile::create({object, ""}));
  for (llvm::object::ELFSymbolRef symbol : file.symbols()) {
    auto found = variables.find(llvm::cantFail(symbol.getName()));
    // The source file has a symbol too, of no size.
    if (found == variables.end() || symbol.getSize() == 0)
      continue;
    llvm::object::ELFSectionRef section = *llvm::cantFail(symbol.getSection());
    if (section.isBSS())
      continue;
    found->second.writeTo(
        &object[section.getOffset() + llvm::cantFail(symbol.getAddress()) -
                section.getAddress()]);
  }
}

void LargeData::spellOutIn(llvm::Module &module) {
  for (const auto &[name, contents] : std::exchange(variables, {}))
    if (llvm::GlobalVariable *variable = module.getNamedGlobal(name)) {
      std::string bytes(contents.bytes, '\0');
      contents.writeTo(bytes.data());
      variable->replaceInitializer(llvm::ConstantDataArray::getString(
          module.getContext(), bytes, /*AddNull=*/false));
    }
}

void LargeData::deferToLinker(llvm::Module &module) const {
  if (variables.empty())
    return;
  for (StringRef name : llvm::make_first_range(variables))
    if (llvm::GlobalVariable *variable = module.getNamedGlobal(name)) {
      variable->setInitializer(
          llvm::Constant::getNullValue(variable->getValueType()));
      variable->setSection(".sbss.kl");
    }
  // One part with contents gives the whole linked section room in the file.
  module.appendModuleInlineAsm(
      ".section .sbss.kl_contents,\"aw\",@progbits\n.byte 0\n.text");
}

uint64_t LargeData::getBytes() const {
  uint64_t bytes = 0;
  for (const Contents &contents : llvm::make_second_range(variables))
    bytes += contents.bytes;
  return bytes;
}
