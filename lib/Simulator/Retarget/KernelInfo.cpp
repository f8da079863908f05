// Describes a kernel to the runtime, from its LLVM signature and attributes.

#include "Steps.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::kl;
using namespace klsim;

/// Reads each parameter as the device signature has it, whatever the host
/// meant.
static SmallVector<Value *> loadArguments(IRBuilder<> &b, Function &kernel,
                                          Value *array) {
  SmallVector<Value *> arguments;
  for (Argument &parameter : drop_end(kernel.args())) {
    Value *address =
        b.CreateLoad(b.getPtrTy(), b.CreateConstGEP1_32(b.getPtrTy(), array,
                                                        parameter.getArgNo()));
    Type *type = parameter.getType();
    Type *pointee = parameter.getPointeeInMemoryValueType();
    if (!pointee) {
      arguments.push_back(b.CreateAlignedLoad(type, address, Align(1)));
      continue;
    }
    // The host's copy need not be aligned as the parameter is.
    AllocaInst *copy = b.CreateAlloca(pointee);
    copy->setAlignment(
        std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
    b.CreateMemCpy(copy, copy->getAlign(), address, Align(1),
                   kernel.getDataLayout().getTypeAllocSize(pointee));
    arguments.push_back(b.CreateAddrSpaceCast(copy, type));
  }
  return arguments;
}

/// Builds `for (i = 0; i < count; ++i) body(i)` for a count of at least 1.
static void buildLoop(IRBuilder<> &b, Value *count,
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
  b.CreateCondBr(b.CreateICmpULT(next, count), header, after);
  b.SetInsertPoint(after);
}

/// Threads that never wait run as plain loops, over a copy of the state that
/// the optimiser can keep in registers.
static void buildThreadLoops(IRBuilder<> &b, Value *firstThread,
                             unsigned waveSize,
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
    buildLoop(b, size, [&](Value *index) {
      b.CreateStore(index, at(ThreadId + axes - 1));
      nest(axes - 1, b.CreateAdd(b.CreateMul(thread, size), index));
    });
  };
  nest(3, b.getInt32(0));
}

static Function *buildEntry(Function &kernel, const Chip &chip,
                            bool needsFibers) {
  IRBuilder<> b(kernel.getContext());
  Function *entry = Function::Create(
      FunctionType::get(b.getVoidTy(), {b.getPtrTy(), b.getPtrTy()}, false),
      GlobalValue::InternalLinkage, kernel.getName() + ".entry",
      kernel.getParent());
  b.SetInsertPoint(BasicBlock::Create(b.getContext(), "", entry));
  SmallVector<Value *> arguments = loadArguments(b, kernel, entry->getArg(1));
  kernel.removeFnAttr(Attribute::NoInline);
  kernel.addFnAttr(Attribute::AlwaysInline);
  // Other threads write while this one waits, whatever `noalias` says of it.
  for (Argument &parameter : kernel.args())
    parameter.removeAttr(Attribute::NoAlias);
  auto runThread = [&](Value *state) {
    arguments.push_back(state);
    b.CreateCall(&kernel, arguments)
        ->setAttributes(
            kernel.getAttributes().removeFnAttributes(b.getContext()));
  };
  if (needsFibers)
    runThread(entry->getArg(0));
  else
    buildThreadLoops(b, entry->getArg(0), chip.waveSize, runThread);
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

Constant *klsim::describeKernel(Body &kernel, const Chip &chip,
                                bool needsFibers, uint64_t localBytes) {
  Function &function = *kernel.function;
  KernelInfo info = {.needsFibers = needsFibers,
                     .staticSharedBytes = kernel.staticSharedBytes,
                     .dynamicSharedOffset = kernel.dynamicSharedOffset,
                     .localBytes = localBytes};
  readLimits(function, chip, info);
  auto words = std::bit_cast<std::array<uint64_t, sizeof(info) / 8>>(info);
  Constant *name = createString(*function.getParent(), function.getName());
  Constant *entry = buildEntry(function, chip, needsFibers);
  return ConstantStruct::getAnon(
      {name, entry,
       ConstantDataArray::get(
           function.getContext(),
           ArrayRef(words).drop_front(offsetof(KernelInfo, needsFibers) / 8))});
}
