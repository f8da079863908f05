// Replaces intrinsics with reads of the thread's state, or with emulations.

#include "Steps.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace mlir::kl;
using namespace klsim;

CallInst *Body::callEmulation(IRBuilder<> &b, const Emulation &emulation,
                              ArrayRef<Value *> words) {
  SmallVector<Type *> types(words.size(), b.getInt64Ty());
  FunctionCallee callee = function->getParent()->getOrInsertFunction(
      (Twine(emulationPrefix) + emulation.name).str(),
      FunctionType::get(b.getInt64Ty(), types, false));
  CallInst *call = b.CreateCall(callee, words);
  needsFibers |= emulation.needs != Needs::Nothing;
  calls[call] = {.converges = emulation.needs == Needs::Convergence};
  return call;
}

Value *Body::getState() {
  if (!state) {
    IRBuilder<> b(&function->front(), function->front().begin());
    state = b.CreateIntToPtr(callEmulation(b, *findEmulation("thread")),
                             b.getPtrTy());
  }
  return state;
}

static std::optional<unsigned> findRegister(StringRef name) {
  unsigned axis = 0;
  if (name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z")) {
    axis = name.back() - 'x';
    name = name.drop_back(2);
  }
  using Found = std::optional<Register>;
  Found first;
  if (name.consume_front("llvm.nvvm.read.ptx.sreg."))
    first = StringSwitch<Found>(name)
                .Case("tid", ThreadId)
                .Case("ntid", BlockSize)
                .Case("ctaid", BlockId)
                .Case("nctaid", GridSize)
                .Case("clusterid", ClusterId)
                .Case("nclusterid", ClusterCount)
                .Case("cluster.ctaid", BlockInCluster)
                .Case("cluster.nctaid", ClusterSize)
                .Case("cluster.ctarank", ClusterRank)
                .Case("cluster.nctarank", ClusterBlocks)
                .Case("laneid", Lane)
                .Case("warpid", Warp)
                .Case("warpsize", WarpSize)
                .Case("envreg1", GridWorkspace)
                .Case("envreg2", Register(GridWorkspace + 1))
                .Case("dynamic_smem_size", DynamicSharedBytes)
                .Default(std::nullopt);
  else if (name.consume_front("llvm.amdgcn."))
    first = StringSwitch<Found>(name)
                .Case("workitem.id", ThreadId)
                .Case("workgroup.id", BlockId)
                .Case("cluster.id", ClusterId)
                .Case("cluster.workgroup.id", BlockInCluster)
                .Case("cluster.workgroup.max.id", LastBlockInCluster)
                .Case("cluster.workgroup.flat.id", ClusterRank)
                .Case("wave.id", Warp)
                .Case("wavefrontsize", WarpSize)
                .Default(std::nullopt);
  return first ? std::optional(*first + axis) : std::nullopt;
}

static std::optional<size_t> findStateMember(StringRef name) {
  if (name == "llvm.amdgcn.implicitarg.ptr")
    return offsetof(ThreadState, hiddenArguments);
  if (name == "llvm.amdgcn.dispatch.ptr")
    return offsetof(ThreadState, dispatchPacket);
  std::optional<unsigned> index = findRegister(name);
  return index ? std::optional(getOffset(*index)) : std::nullopt;
}

/// One emulation serves every type of an operation, and its `.aligned` form,
/// which only promises that whole warps execute it.
static const Emulation *findEmulationFor(Function &callee) {
  StringRef name = callee.getName();
  if (Intrinsic::ID id = callee.getIntrinsicID())
    name = Intrinsic::getBaseName(id);
  for (StringRef suffix : {".i32p", ".f32p", ".i32", ".f32", ".i64"})
    name.consume_back(suffix);
  auto [before, after] = name.split(".aligned");
  return findEmulation((before + after).str());
}

bool klsim::fitsWord(Type *type) {
  TypeSize bits = type->getPrimitiveSizeInBits();
  return type->isPointerTy() || (bits != 0 && bits <= 64);
}

Value *klsim::toWord(IRBuilder<> &b, Value *value) {
  Type *type = value->getType();
  if (type->isPointerTy())
    return b.CreatePtrToInt(b.CreateAddrSpaceCast(value, b.getPtrTy()),
                            b.getInt64Ty());
  return b.CreateZExt(
      b.CreateBitCast(value, b.getIntNTy(type->getPrimitiveSizeInBits())),
      b.getInt64Ty());
}

static Value *fromWord(IRBuilder<> &b, Value *word, Type *type) {
  if (type->isVoidTy())
    return word;
  if (type->isPointerTy())
    return b.CreateAddrSpaceCast(b.CreateIntToPtr(word, b.getPtrTy()), type);
  if (!type->isStructTy())
    return b.CreateBitCast(
        b.CreateTrunc(word, b.getIntNTy(type->getPrimitiveSizeInBits())), type);
  Value *pair = PoisonValue::get(type);
  for (unsigned index : {0, 1})
    pair = b.CreateInsertValue(
        pair,
        fromWord(b, b.CreateLShr(word, uint64_t(32) * index),
                 type->getStructElementType(index)),
        index);
  return pair;
}

/// Null if the simulator has nothing for `call`.
static Value *buildReplacement(Body &body, CallInst &call, Function &callee) {
  IRBuilder<> b(&call);
  if (std::optional<size_t> offset = findStateMember(callee.getName())) {
    LoadInst *load = b.CreateLoad(call.getType(), body.getMember(b, *offset));
    // Hardware code may rely on the range, so a wrong one should show here too.
    if (std::optional<ConstantRange> range = call.getRange())
      load->setMetadata(LLVMContext::MD_range,
                        MDBuilder(b.getContext())
                            .createRange(range->getLower(), range->getUpper()));
    return load;
  }
  const Emulation *emulation = findEmulationFor(callee);
  if (!emulation)
    return buildMathCall(b, call);
  SmallVector<Value *> words;
  for (Value *argument : call.args()) {
    if (!fitsWord(argument->getType()))
      return nullptr;
    words.push_back(toWord(b, argument));
  }
  return fromWord(b, body.callEmulation(b, *emulation, words), call.getType());
}

static bool worksOnCPU(Function &callee) {
  StringRef name = callee.getName();
  return callee.isIntrinsic() ? !name.starts_with("llvm.nvvm.") &&
                                    !name.starts_with("llvm.amdgcn.")
                              : name.starts_with(emulationPrefix);
}

static Refusal refuse(CallInst &call, const Twine &what) {
  Refusal refusal = {what.str(), call.getFunction()->getName().str()};
  if (const DILocation *place = call.getDebugLoc()) {
    refusal.file = place->getFilename();
    refusal.line = place->getLine();
    refusal.column = place->getColumn();
  }
  return refusal;
}

std::optional<Refusal> klsim::replaceDeviceCalls(Body &body) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(body.function))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      calls.push_back(call);
  for (CallInst *call : calls) {
    if (call->isInlineAsm())
      return refuse(*call, "inline assembly");
    auto *callee = dyn_cast<Function>(call->getCalledOperand());
    if (!callee || !callee->isDeclaration())
      continue;
    Value *replacement = buildReplacement(body, *call, *callee);
    if (!replacement && !worksOnCPU(*callee))
      return refuse(*call, "'" + callee->getName() + "'");
    if (!replacement)
      continue;
    if (!call->use_empty())
      call->replaceAllUsesWith(replacement);
    call->eraseFromParent();
  }
  return std::nullopt;
}
