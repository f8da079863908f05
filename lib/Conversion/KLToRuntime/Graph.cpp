// Lowers a `kl.graph` to a test of whether its body must run. Graphs.mlir has
// the rest.

#include "HostModule.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kl;

/// The bytes of a graph's state that come before its key.
static constexpr int64_t stateBytes = 24;

/// Takes the body's work off its stream, and returns the operands for another.
static SmallVector<MutableOperandRange> detachStreams(GraphOp graph) {
  graph.walk([&](LaunchOp launch) {
    if (Operation *config = launch.getConfig().getDefiningOp();
        !graph->isAncestor(config))
      launch.getConfigMutable().set(
          OpBuilder(launch).clone(*config)->getResult(0));
  });
  SmallVector<MutableOperandRange> streams;
  graph.walk([&](Operation *op) {
    TypeSwitch<Operation *>(op).Case<ConfigureOp, MemcpyOp, MemsetOp>(
        [&](auto ordered) {
          ordered.getStreamMutable().clear();
          streams.push_back(ordered.getStreamMutable());
        });
  });
  return streams;
}

namespace {
/// The bytes that decide what a graph holds.
struct Key {
  struct Field {
    Value value;
    int64_t offset;
    /// Not 0 for a struct that `value` points to.
    int64_t pointeeBytes = 0;
  };

  SmallVector<Field> fields;
  Storage storage = {.bytes = 0, .alignment = 8};
};
} // namespace

static LogicalResult addStructs(HostModule &host, GraphOp graph,
                                LaunchOp launch, Key &key) {
  if (!launch.getKernel())
    return success();
  FailureOr<KernelParameters> parameters = getParameters(
      Kernel::from(host.lookup(launch, launch.getKernelAttr())),
      launch.getArguments().getTypes(), [&] { return launch.emitOpError(); });
  if (failed(parameters))
    return failure();
  for (const KernelParameter &parameter : *parameters) {
    if (parameter.source != KernelParameter::Source::Pointee)
      continue;
    Value pointer = launch.getArguments()[parameter.argument];
    if (graph.getRegion().isAncestor(pointer.getParentRegion()))
      return launch.emitOpError("needs the address of a struct to be worked "
                                "out outside its kl.graph");
    key.fields.push_back({pointer, key.storage.append(parameter.storage),
                          parameter.storage.bytes});
  }
  return success();
}

static FailureOr<Key> findKey(HostModule &host, ImplicitLocOpBuilder &b,
                              GraphOp graph) {
  SetVector<Value> used;
  getUsedValuesDefinedAbove(graph.getRegion(), used);
  Key key;
  for (Value value : used) {
    if (Operation *source = value.getDefiningOp();
        source && source->hasTrait<OpTrait::ConstantLike>())
      continue;
    Type type = host.converter.convertType(value.getType());
    std::optional<Storage> storage = type ? getStorage(type) : std::nullopt;
    if (!storage)
      return graph.emitOpError()
             << "uses " << value.getType() << ", which cannot be lowered";
    key.fields.push_back({host.lower(b, value), key.storage.append(*storage)});
  }
  WalkResult result = graph.walk([&](LaunchOp launch) -> WalkResult {
    return addStructs(host, graph, launch, key);
  });
  if (result.wasInterrupted())
    return failure();
  return key;
}

static void storeKey(ImplicitLocOpBuilder &b, const Key &key, Value area) {
  // Padding is compared too.
  LLVM::MemsetOp::create(b, area, Int::constant(b, 8, 0),
                         Int::i64(b, key.storage.bytes), false);
  for (auto [value, offset, pointeeBytes] : key.fields) {
    Value place = offsetPointer(b, area, offset);
    if (pointeeBytes == 0) {
      LLVM::StoreOp::create(b, value, place);
      continue;
    }
    // It may be null if the body skips its launch.
    Int address(b, LLVM::PtrToIntOp::create(b, b.getI64Type(), value));
    Int bytes = address.equals(0).select(address, address.like(pointeeBytes));
    LLVM::MemcpyOp::create(b, place, value, bytes, false);
  }
}

static bool hasLaunch(GraphOp graph,
                      function_ref<bool(LaunchOp, ConfigureOp)> matches) {
  return graph
      .walk([&](LaunchOp launch) {
        return WalkResult(failure(
            matches(launch, launch.getConfig().getDefiningOp<ConfigureOp>())));
      })
      .wasInterrupted();
}

/// An update succeeds, but leaves each launch with its old cluster and flags.
static bool canBeUpdated(HostModule &host, GraphOp graph) {
  return !hasLaunch(graph, [&](LaunchOp launch, ConfigureOp config) {
    return config.getStaticCluster() || config.getCooperative() ||
           config.getProgrammatic() || !launch.getKernel() ||
           Kernel::from(host.lookup(launch, launch.getKernelAttr()))
               .getClusterDims();
  });
}

LogicalResult mlir::kl::lowerGraph(HostModule &host, GraphOp graph) {
  // ROCm 6 runs a cooperative launch at once, and leaves it out of the graph.
  // ROCm 7 captures a launch without its cluster.
  if (host.target.isHIP() && hasLaunch(graph, [](LaunchOp, ConfigureOp config) {
        return config.getCooperative() || config.getStaticCluster();
      })) {
    IRRewriter(graph).inlineBlockBefore(graph.getBody(), graph);
    graph.erase();
    return success();
  }
  if (failed(host.verifySDKHas(graph.getLoc(), "GraphInstantiateWithFlags")))
    return failure();
  ImplicitLocOpBuilder b(graph.getLoc(), graph);
  SmallVector<MutableOperandRange> streams = detachStreams(graph);
  FailureOr<Key> key = findKey(host, b, graph);
  if (failed(key))
    return failure();
  int64_t keyBytes = key->storage.bytes;
  LLVM::GlobalOp variable = host.addGlobal(
      graph.getLoc(), "kl.graph." + Twine(host.cleanups.size()),
      LLVM::LLVMArrayType::get(b.getI8Type(), stateBytes + keyBytes),
      /*isConstant=*/false, b.getAttr<LLVM::ZeroAttr>());
  variable.setAlignment(8);
  host.cleanups.insert({"kl.release_graph", variable});

  int64_t streamAt = key->storage.append({8, 8});
  Value area = host.getScratch(b, key->storage);
  Value state = LLVM::AddressOfOp::create(b, variable);
  Value stream = host.lowerStream(b, graph.getStream());
  Value slot = offsetPointer(b, area, streamAt);
  storeKey(b, *key, area);
  LLVM::StoreOp::create(b, stream, slot);
  Int mode(b, host.call(b, "kl.begin_graph", b.getI32Type(),
                        {state, area, Int::i64(b, keyBytes), slot}));
  if (!canBeUpdated(host, graph))
    mode.equals(1).guard(
        [&] { host.call(b, "kl.forget_graph", Type(), state); });
  graph.getBody()->walk(
      [&](Operation *op) { host.captures[op] = {state, mode}; });
  mode.differsFrom(0).guard([&] {
    Value bodyStream =
        castValue(b, LLVM::LoadOp::create(b, host.pointerType, slot),
                  b.getType<StreamType>());
    for (MutableOperandRange operand : streams)
      operand.assign(bodyStream);
    b.getBlock()->getOperations().splice(b.getInsertionPoint(),
                                         graph.getBody()->getOperations());
  });
  host.check(
      b, host.call(b, "kl.end_graph", b.getI32Type(), {state, mode, stream}),
      graph);
  graph.erase();
  return success();
}
