#include "Config.h"

using namespace mlir;
using namespace mlir::kl;

Type mlir::kl::getConfigType(MLIRContext *context) {
  SmallVector<Type> fields(10, IntegerType::get(context, 64));
  fields.append(
      {IntegerType::get(context, 32), LLVM::LLVMPointerType::get(context)});
  return LLVM::LLVMStructType::getLiteral(context, fields);
}

/// The members before `stream`, in the order that the lowered type has them.
static SmallVector<Int *, 11> getIntegers(Config &config) {
  SmallVector<Int *, 11> all;
  for (IntDims *dims : {&config.grid, &config.block, &config.cluster})
    llvm::append_range(all, llvm::make_pointer_range(*dims));
  all.append({&config.sharedBytes, &config.flags});
  return all;
}

static Config readConfigureOp(HostModule &host, ImplicitLocOpBuilder &b,
                              ConfigureOp op) {
  auto lowerDims = [&](const MixedDims &dims) -> IntDims {
    return {Int::fromIndex(b, dims[0], 64), Int::fromIndex(b, dims[1], 64),
            Int::fromIndex(b, dims[2], 64)};
  };
  LaunchShape shape = op.getShape();
  Int zero = Int::i64(b, 0);
  // Overlap is only a permission, so a chip without it loses nothing but time.
  bool overlaps = op.getProgrammatic() &&
                  host.target.allChipsHave(Feature::ProgrammaticLaunch);
  return {
      .grid = lowerDims(shape.grid),
      .block = lowerDims(shape.block),
      .cluster =
          shape.cluster ? lowerDims(*shape.cluster) : IntDims{zero, zero, zero},
      .sharedBytes =
          shape.sharedBytes ? Int::fromIndex(b, shape.sharedBytes, 64) : zero,
      .flags =
          Int::i32(b, (shape.cluster ? ConfigFlags::hasCluster : 0) |
                          (op.getCooperative() ? ConfigFlags::cooperative : 0) |
                          (overlaps ? ConfigFlags::programmatic : 0)),
      .stream = host.lowerStream(b, op.getStream())};
}

Config Config::read(HostModule &host, ImplicitLocOpBuilder &b, Value value) {
  if (auto op = value.getDefiningOp<ConfigureOp>())
    return readConfigureOp(host, b, op);
  Value packed = host.lower(b, value);
  Config config;
  int64_t position = 0;
  for (Int *field : getIntegers(config))
    *field = {b, LLVM::ExtractValueOp::create(b, packed, position++)};
  config.stream = LLVM::ExtractValueOp::create(b, packed, position);
  return config;
}

LogicalResult mlir::kl::verifyABIHasFeatures(HostModule &host, ConfigureOp op) {
  StringRef feature = op.getStaticCluster()  ? "a cluster given at launch"
                      : op.getProgrammatic() ? "a programmatic launch"
                      : op.getCooperative()  ? "a cooperative launch"
                                             : "";
  if (feature.empty())
    return success();
  if (host.target.options.launchABI != LaunchABI::Direct)
    return op.emitError() << "a kernel's stub cannot be given " << feature
                          << "; use launch-abi=direct";
  return host.verifySDKHas(op.getLoc(),
                           op.getStaticCluster() || op.getProgrammatic()
                               ? "LaunchKernelExC"
                               : "LaunchCooperativeKernel");
}

void mlir::kl::lowerConfigure(HostModule &host, ConfigureOp op) {
  if (op->use_empty())
    return op.erase();
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Config config = readConfigureOp(host, b, op);
  Value packed = LLVM::PoisonOp::create(b, getConfigType(b.getContext()));
  int64_t position = 0;
  for (Int *field : getIntegers(config))
    packed = LLVM::InsertValueOp::create(b, packed, *field, position++);
  packed = LLVM::InsertValueOp::create(b, packed, config.stream, position);
  replaceOp(b, op, packed);
}

std::array<Value, 2> mlir::kl::packDim3(const IntDims &dims) {
  return {dims[0] | (dims[1] << 32), dims[2].resize(32)};
}

void mlir::kl::appendDim3(HostModule &host, ImplicitLocOpBuilder &b,
                          SmallVectorImpl<Value> &arguments,
                          std::array<Value, 2> words) {
  if (!host.target.triple.isAArch64()) {
    llvm::append_range(arguments, words);
    return;
  }
  Value pair =
      LLVM::PoisonOp::create(b, LLVM::LLVMArrayType::get(b.getI64Type(), 2));
  for (auto [position, word] : llvm::enumerate(words))
    pair = LLVM::InsertValueOp::create(b, pair, Int(b, word).resize(64),
                                       static_cast<int64_t>(position));
  arguments.push_back(pair);
}
