#include "WordPacking.h"

#include "Common/Int.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::kl;

namespace {
/// A complex number or n-D vector is an aggregate of equal scalars or vectors.
struct Leaves {
  Type type;
  SmallVector<SmallVector<int64_t, 2>> positions = {{}};
  /// The leaf's type, with integers for pointers.
  Type numericType;
  unsigned bits = 0;

  Leaves(Type whole, const LLVMTypeConverter &converter) : type(whole) {
    while (isa<LLVM::LLVMArrayType, LLVM::LLVMStructType>(type))
      descend();
    Type element = getElementTypeOrSelf(type);
    if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(element))
      element = IntegerType::get(
          type.getContext(),
          converter.getPointerBitwidth(pointer.getAddressSpace()));
    auto vector = dyn_cast<VectorType>(type);
    numericType = vector ? vector.clone(element) : element;
    bits = element.getIntOrFloatBitWidth() *
           (vector ? vector.getNumElements() : 1);
  }

  /// How many leaves share words: all of them, unless each fills its own.
  size_t getRunLength() const { return bits % 32 == 0 ? 1 : positions.size(); }
  unsigned getRunWords() const {
    return llvm::divideCeil(getRunLength() * bits, 32);
  }

private:
  void descend() {
    size_t count = 0;
    if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
      count = array.getNumElements();
      type = array.getElementType();
    } else {
      ArrayRef<Type> fields = cast<LLVM::LLVMStructType>(type).getBody();
      count = fields.size();
      type = fields.front();
    }
    for (const auto &outer : std::exchange(positions, {}))
      for (size_t index = 0; index < count; ++index)
        positions.emplace_back(outer).push_back(static_cast<int64_t>(index));
  }
};
} // namespace

static Value bitcast(ImplicitLocOpBuilder &b, Value value, Type type) {
  return value.getType() == type ? value
                                 : LLVM::BitcastOp::create(b, type, value);
}

static Int readLeaf(ImplicitLocOpBuilder &b, Value whole, const Leaves &leaves,
                    ArrayRef<int64_t> position) {
  Value leaf = position.empty()
                   ? whole
                   : LLVM::ExtractValueOp::create(b, whole, position);
  if (leaves.numericType != leaves.type)
    leaf = LLVM::PtrToIntOp::create(b, leaves.numericType, leaf);
  return {b, bitcast(b, leaf, b.getIntegerType(leaves.bits))};
}

static Value writeLeaf(ImplicitLocOpBuilder &b, Value whole, Int bits,
                       const Leaves &leaves, ArrayRef<int64_t> position) {
  Value leaf = bitcast(b, bits, leaves.numericType);
  if (leaves.numericType != leaves.type)
    leaf = LLVM::IntToPtrOp::create(b, leaves.type, leaf);
  return position.empty()
             ? leaf
             : LLVM::InsertValueOp::create(b, whole, leaf, position);
}

SmallVector<Value> mlir::kl::packWords(ImplicitLocOpBuilder &b, Value value,
                                       const LLVMTypeConverter &converter) {
  Leaves leaves(value.getType(), converter);
  unsigned count = leaves.getRunWords();
  SmallVector<Value> words;
  for (ArrayRef rest = leaves.positions; !rest.empty();
       rest = rest.drop_front(leaves.getRunLength())) {
    Int run = Int::constant(b, 32 * count, 0);
    for (auto [index, position] :
         llvm::enumerate(rest.take_front(leaves.getRunLength())))
      run = run | (readLeaf(b, value, leaves, position).resize(32 * count)
                   << index * leaves.bits);
    if (count == 1) {
      words.push_back(run);
      continue;
    }
    Value vector = bitcast(b, run, VectorType::get(count, b.getI32Type()));
    for (unsigned index = 0; index < count; ++index)
      words.push_back(
          LLVM::ExtractElementOp::create(b, vector, Int::i32(b, index)));
  }
  return words;
}

static Int joinWords(ImplicitLocOpBuilder &b, ArrayRef<Value> words) {
  if (words.size() == 1)
    return {b, words.front()};
  Value vector = LLVM::PoisonOp::create(
      b, VectorType::get(static_cast<int64_t>(words.size()), b.getI32Type()));
  for (auto [index, word] : llvm::enumerate(words))
    vector = LLVM::InsertElementOp::create(b, vector, word, Int::i32(b, index));
  return {b, bitcast(b, vector, b.getIntegerType(32 * words.size()))};
}

Value mlir::kl::unpackWords(ImplicitLocOpBuilder &b, ArrayRef<Value> words,
                            Type type, const LLVMTypeConverter &converter) {
  Leaves leaves(type, converter);
  Value value = LLVM::PoisonOp::create(b, type);
  for (ArrayRef rest = leaves.positions; !rest.empty();
       rest = rest.drop_front(leaves.getRunLength())) {
    Int run = joinWords(b, words.take_front(leaves.getRunWords()));
    words = words.drop_front(leaves.getRunWords());
    for (auto [index, position] :
         llvm::enumerate(rest.take_front(leaves.getRunLength())))
      value =
          writeLeaf(b, value, (run >> index * leaves.bits).resize(leaves.bits),
                    leaves, position);
  }
  return value;
}
