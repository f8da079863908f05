#include "Results.h"

#include "KernelLaunch/Conversion/HostABI.h"
#include "KernelLaunch/Execution/Executable.h"
#include "ValueForms.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Endian.h"

using namespace mlir;
using namespace mlir::kl;
using Kind = ValueForm::Kind;

struct KlAllocation {
  const LoadedProgram &loaded;
  void *address;
  /// Several results may be views of it.
  std::atomic<unsigned> owners = 0;
};

void mlir::kl::release(KlAllocation *allocation) {
  if (--allocation->owners != 0)
    return;
  const LoadedProgram &loaded = allocation->loaded;
  loaded.run([&] { loaded.runtime.release(allocation->address); }, {});
  delete allocation;
}

static APInt readBits(const ValueForm &form, const char *source) {
  SmallVector<uint64_t, 2> words(llvm::divideCeil(form.bytes, 8));
  std::memcpy(words.data(), source, form.bytes);
  return {form.bits, words};
}

static KlValue readInteger(const ValueForm &form, const char *source) {
  APInt bits = readBits(form, source);
  bool isUnsigned = form.sign == ValueForm::Sign::Unsigned;
  if (isUnsigned && bits.isIntN(64))
    return {.kind = form.bits == 1 ? KlValueBool : KlValueUnsigned,
            .unsignedInteger = bits.getZExtValue()};
  if (!isUnsigned && bits.isSignedIntN(64))
    return {.kind = KlValueSigned, .signedInteger = bits.getSExtValue()};
  return {.kind = KlValueBytes,
          .bytes = {source, static_cast<size_t>(form.bytes)}};
}

static KlValue readFloat(const ValueForm &form, const char *source) {
  APFloat real(*form.semantics, readBits(form, source));
  bool isInexact = false;
  real.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &isInexact);
  return {.kind = KlValueFloat, .real = real.convertToDouble()};
}

namespace {
class ResultReader {
public:
  ResultReader(ArrayRef<void *> arguments, const LoadedProgram &loaded)
      : arguments(arguments), loaded(loaded) {}

  KlValue read(const ValueForm &form, char *source) {
    switch (form.kind) {
    case Kind::Integer:
      return readInteger(form, source);
    case Kind::Float:
      return readFloat(form, source);
    case Kind::Struct:
    case Kind::Repeated:
    case Kind::Complex:
      return readMembers(form, source);
    case Kind::Pointer:
    case Kind::Stream:
    case Kind::Handle:
      return {.kind = KlValueUnsigned,
              .unsignedInteger = llvm::support::endian::read64le(source)};
    case Kind::MemRef:
      return readMemRef(form.element, *reinterpret_cast<Descriptor *>(source),
                        std::ssize(form.shape));
    case Kind::UnrankedMemRef:
      break;
    }
    auto [rank, ranked] = *reinterpret_cast<UnrankedDescriptor *>(source);
    return rank <= UnrankedDescriptor::maxRank
               ? readMemRef(form.element, *ranked, rank)
               : KlValue{KlValueNone};
  }

private:
  KlValue readMembers(const ValueForm &form, char *source) {
    bool isStruct = form.kind == Kind::Struct;
    size_t count = isStruct ? form.fields.size() : form.count;
    auto *items = scratch.Allocate<KlValue>(count);
    for (size_t index = 0; index < count; ++index) {
      const ValueForm &field = form.fields[isStruct ? index : 0];
      items[index] =
          read(field, source + (isStruct ? field.offset : index * field.bytes));
    }
    bool isComplex =
        form.kind == Kind::Complex && form.fields.front().kind == Kind::Float;
    return {.kind = isComplex ? KlValueComplex : KlValueList,
            .list = {items, count}};
  }

  KlValue readMemRef(const ElementForm &element, Descriptor &descriptor,
                     int64_t rank) {
    auto *shape = scratch.Allocate<int64_t>(2 * (rank + 1));
    int64_t *strides = shape + rank + 1;
    int64_t scalars = element.bytes / (element.bits / 8);
    for (int64_t dim = 0; dim < rank; ++dim) {
      shape[dim] = descriptor.getSizes()[dim];
      strides[dim] = descriptor.getSizes()[rank + dim] * scalars;
    }
    shape[rank] = element.lanes;
    strides[rank] = 1;
    // The simulator's devices keep their memory on the host.
    Runtime::Memory memory = loaded.isSimulated
                                 ? Runtime::Memory{KlHostMemory}
                                 : loaded.runtime.locate(descriptor.aligned);
    bool isGlobal =
        std::bit_cast<uintptr_t>(descriptor.allocated) == globalMark;
    return {.kind = KlValueArray,
            .array = {.data = static_cast<char *>(descriptor.aligned) +
                              (descriptor.offset * element.bytes),
                      .shape = shape,
                      .strides = strides,
                      .rank = static_cast<int32_t>(rank + (element.lanes != 0)),
                      .memory = memory.kind,
                      .device = memory.device,
                      .bits = element.bits,
                      .code = element.code,
                      .isReadOnly = isGlobal,
                      .allocation =
                          isGlobal ? nullptr : own(descriptor.allocated)}};
  }

  KlAllocation *own(void *address) {
    if (!address || llvm::is_contained(arguments, address))
      return nullptr;
    KlAllocation *&allocation = allocations[address];
    if (!allocation)
      allocation = new KlAllocation{loaded, address};
    ++allocation->owners;
    return allocation;
  }

  ArrayRef<void *> arguments;
  const LoadedProgram &loaded;
  llvm::BumpPtrAllocator scratch;
  llvm::SmallDenseMap<void *, KlAllocation *> allocations;
};
} // namespace

void mlir::kl::sendResults(const Signature &signature, char *frame,
                           ArrayRef<void *> arguments,
                           const LoadedProgram &loaded,
                           const KlCallbacks &callbacks) {
  ResultReader reader(arguments, loaded);
  // All are read first, since a callback may release memory that two share.
  auto values = llvm::map_to_vector(signature.results, [&](const Slot &slot) {
    char *source = frame + slot.form.offset;
    if (slot.form.kind == Kind::UnrankedMemRef)
      reinterpret_cast<UnrankedDescriptor *>(source)->ranked =
          reinterpret_cast<Descriptor *>(frame + slot.descriptorOffset);
    return reader.read(slot.form, source);
  });
  for (const KlValue &value : values) {
    if (callbacks.onResult)
      callbacks.onResult(callbacks.user, &value);
    else if (value.kind == KlValueArray && value.array.allocation)
      release(value.array.allocation);
  }
}
