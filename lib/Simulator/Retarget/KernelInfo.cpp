// Describes a kernel to the runtime, from its LLVM signature and attributes.

#include "Steps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace mlir::kl;
using namespace klsim;

static Parameter::Kind getKind(const Argument &parameter) {
  Type *type = parameter.getType();
  if (parameter.hasPointeeInMemoryValueAttr())
    return Parameter::Bytes;
  if (type->isIntegerTy() && type->getIntegerBitWidth() <= 64)
    return Parameter::Integer;
  if (type->isFloatTy() || type->isDoubleTy())
    return Parameter::Float;
  return type->isPointerTy() ? Parameter::Pointer : Parameter::Bytes;
}

/// As both vendors do: each parameter at its own alignment.
static SmallVector<Parameter> layOutParameters(Function &kernel) {
  const DataLayout &sizes = kernel.getDataLayout();
  SmallVector<Parameter> parameters;
  uint64_t end = 0;
  for (Argument &parameter : drop_end(kernel.args())) {
    Type *pointee = parameter.getPointeeInMemoryValueType();
    Type *type = pointee ? pointee : parameter.getType();
    Align alignment = sizes.getABITypeAlign(type);
    if (pointee)
      alignment = parameter.getParamAlign().value_or(alignment);
    parameters.push_back({getKind(parameter), alignTo(end, alignment),
                          sizes.getTypeAllocSize(type)});
    end = parameters.back().offset + parameters.back().bytes;
  }
  return parameters;
}

static SmallVector<Value *> loadArguments(IRBuilder<> &b, Function &kernel,
                                          ArrayRef<Parameter> layout,
                                          Value *buffer) {
  SmallVector<Value *> arguments;
  for (auto [parameter, place] : zip(kernel.args(), layout)) {
    Value *address = b.CreateConstGEP1_64(b.getInt8Ty(), buffer, place.offset);
    Type *type = parameter.getType();
    Type *pointee = parameter.getPointeeInMemoryValueType();
    if (!pointee) {
      arguments.push_back(b.CreateAlignedLoad(type, address, Align(1)));
      continue;
    }
    // The buffer need not be aligned as the parameter is.
    AllocaInst *copy = b.CreateAlloca(pointee);
    copy->setAlignment(
        std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
    b.CreateMemCpy(copy, copy->getAlign(), address, Align(1), place.bytes);
    arguments.push_back(b.CreateAddrSpaceCast(copy, type));
  }
  return arguments;
}

/// Builds `for (i = 0; i < count; ++i) body(i)` for a count of at least 1.
static BranchInst *buildLoop(IRBuilder<> &b, Value *count,
                             function_ref<void(Value *)> body) {
  BasicBlock *before = b.GetInsertBlock();
  BasicBlock *header =
      BasicBlock::Create(b.getContext(), "", before->getParent());
  b.CreateBr(header);
  b.SetInsertPoint(header);
  PHINode *index = b.CreatePHI(b.getInt32Ty(), 2);
  index->addIncoming(b.getInt32(0), before);
  body(index);
  Value *next = b.CreateAdd(index, b.getInt32(1), "", true, true);
  index->addIncoming(next, b.GetInsertBlock());
  BasicBlock *after =
      BasicBlock::Create(b.getContext(), "", before->getParent());
  BranchInst *latch =
      b.CreateCondBr(b.CreateICmpULT(next, count), header, after);
  b.SetInsertPoint(after);
  return latch;
}

/// Says that the loop's iterations do not depend on each other through
/// `accesses`.
static void markParallel(BranchInst *latch, MDNode *accesses) {
  LLVMContext &context = latch->getContext();
  MDNode *loop = MDNode::getDistinct(
      context,
      {nullptr,
       MDNode::get(
           context,
           {MDString::get(context, "llvm.loop.parallel_accesses"), accesses})});
  loop->replaceOperandWith(0, loop);
  latch->setMetadata(LLVMContext::MD_loop, loop);
}

/// Nothing orders two threads, but in a loop they would share their variables.
static bool canRunSideBySide(Function &kernel) {
  return none_of(kernel.args(), std::mem_fn(&Argument::hasByValAttr)) &&
         none_of(instructions(kernel), [](Instruction &instruction) {
           return isa<AllocaInst>(instruction) || instruction.isAtomic() ||
                  instruction.isVolatile() ||
                  (isa<CallInst>(instruction) &&
                   instruction.mayReadOrWriteMemory());
         });
}

/// Threads that never wait run as plain loops, over a copy of the state that
/// the optimiser can keep in registers.
static void buildThreadLoops(IRBuilder<> &b, Value *firstThread,
                             unsigned waveSize, MDNode *independent,
                             function_ref<void(Value *)> runThread) {
  AllocaInst *state =
      b.CreateAlloca(ArrayType::get(b.getInt8Ty(), sizeof(ThreadState)));
  state->setAlignment(Align::Of<ThreadState>());
  b.CreateMemCpy(state, state->getAlign(), firstThread, state->getAlign(),
                 sizeof(ThreadState));
  auto at = [&](unsigned index) {
    return b.CreateConstGEP1_64(b.getInt8Ty(), state, getOffset(index));
  };
  std::function<void(unsigned, Value *)> nest = [&](unsigned axes,
                                                    Value *thread) {
    if (axes == 0) {
      b.CreateStore(b.CreateURem(thread, b.getInt32(waveSize)), at(Lane));
      b.CreateStore(b.CreateUDiv(thread, b.getInt32(waveSize)), at(Warp));
      return runThread(state);
    }
    Value *size = b.CreateLoad(b.getInt32Ty(), at(BlockSize + axes - 1));
    BranchInst *latch = buildLoop(b, size, [&](Value *index) {
      b.CreateStore(index, at(ThreadId + axes - 1));
      nest(axes - 1, b.CreateAdd(b.CreateMul(thread, size), index));
    });
    if (axes == 1 && independent)
      markParallel(latch, independent);
  };
  nest(3, b.getInt32(0));
}

static Function *buildEntry(Function &kernel, const Chip &chip,
                            bool needsFibers, ArrayRef<Parameter> layout) {
  IRBuilder<> b(kernel.getContext());
  Function *entry = Function::Create(
      FunctionType::get(b.getVoidTy(), {b.getPtrTy(), b.getPtrTy()}, false),
      GlobalValue::InternalLinkage, kernel.getName() + ".entry",
      kernel.getParent());
  b.SetInsertPoint(BasicBlock::Create(b.getContext(), "", entry));
  SmallVector<Value *> arguments =
      loadArguments(b, kernel, layout, entry->getArg(1));
  // Other threads write while this one waits, whatever `noalias` says of it.
  if (needsFibers)
    for (Argument &parameter : kernel.args())
      parameter.removeAttr(Attribute::NoAlias);
  // Code keeps its line table only when inlined into a function that has one.
  if (DISubprogram *source = kernel.getSubprogram()) {
    entry->setSubprogram(MDNode::replaceWithDistinct(source->clone()));
    b.SetCurrentDebugLocation(
        DILocation::get(b.getContext(), 0, 0, entry->getSubprogram()));
  }
  MDNode *independent = !needsFibers && canRunSideBySide(kernel)
                            ? MDNode::getDistinct(b.getContext(), {})
                            : nullptr;
  auto runThread = [&](Value *state) {
    arguments.push_back(state);
    CallInst *call = b.CreateCall(&kernel, arguments);
    call->setAttributes(
        kernel.getAttributes().removeFnAttributes(b.getContext()));
    call->setMetadata(LLVMContext::MD_access_group, independent);
  };
  kernel.removeFnAttr(Attribute::NoInline);
  kernel.removeFnAttr(Attribute::AlwaysInline);
  kernel.addFnAttr(needsFibers ? Attribute::NoInline : Attribute::AlwaysInline);
  if (needsFibers)
    runThread(entry->getArg(0));
  else
    buildThreadLoops(b, entry->getArg(0), chip.waveSize, independent,
                     runThread);
  b.CreateRetVoid();
  return entry;
}

/// The numbers in the first of `names` that the kernel has, padded with ones to
/// three. Zeros if it has none.
static std::array<uint64_t, 3> readNumbers(Function &kernel,
                                           ArrayRef<StringRef> names) {
  for (StringRef name : names) {
    if (!kernel.hasFnAttribute(name))
      continue;
    std::array<uint64_t, 3> numbers = {1, 1, 1};
    StringRef text = kernel.getFnAttribute(name).getValueAsString();
    for (auto [number, digits] : zip(numbers, to_vector(split(text, ','))))
      to_integer(digits.trim(), number);
    return numbers;
  }
  return {};
}

static void readLimits(Function &kernel, const Chip &chip, KernelInfo &info) {
  info.minThreads = 1;
  info.maxThreads = chip.maxBlockThreads;
  if (auto [x, y, z] = readNumbers(kernel, {"nvvm.maxntid"}); x != 0)
    info.maxThreads = x * y * z;
  if (auto range = readNumbers(kernel, {"amdgpu-flat-work-group-size"});
      range[0]) {
    info.minThreads = range[0];
    info.maxThreads = range[1];
  }
  info.requiredBlock = readNumbers(kernel, {"nvvm.reqntid"});
  if (MDNode *sizes = kernel.getMetadata("reqd_work_group_size"))
    for (auto [size, operand] : zip(info.requiredBlock, sizes->operands()))
      size = mdconst::extract<ConstantInt>(operand)->getZExtValue();
  info.requiredCluster =
      readNumbers(kernel, {"nvvm.cluster_dim", "amdgpu-cluster-dims"});
  info.maxClusterBlocks = readNumbers(kernel, {"nvvm.maxclusterrank"})[0];
}

Constant *klsim::describeKernel(Body &kernel, const Chip &chip) {
  Function &function = *kernel.function;
  Module &module = *function.getParent();
  KernelInfo info = {.needsFibers = kernel.needsFibers,
                     .polls = kernel.polls,
                     .accessGranule = kernel.accessGranule,
                     .staticSharedBytes = kernel.staticSharedBytes,
                     .dynamicSharedOffset = kernel.dynamicSharedOffset,
                     .localBytes = kernel.localBytes};
  readLimits(function, chip, info);
  auto toWords = [&](const auto &record, size_t skippedBytes) {
    auto words =
        std::bit_cast<std::array<uint64_t, sizeof(record) / 8>>(record);
    return ConstantDataArray::get(module.getContext(),
                                  ArrayRef(words).drop_front(skippedBytes / 8));
  };
  SmallVector<Parameter> layout = layOutParameters(function);
  auto parameters = map_to_vector(layout, [&](const Parameter &parameter) {
    return toWords(parameter, 0);
  });
  return ConstantStruct::getAnon(
      {createString(module, function.getName()),
       buildEntry(function, chip, kernel.needsFibers, layout),
       createList(module, parameters),
       createList(module, kernel.sharedVariables),
       toWords(info, offsetof(KernelInfo, needsFibers))});
}
