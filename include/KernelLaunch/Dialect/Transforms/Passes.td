#ifndef KL_TRANSFORMS_PASSES_TD
#define KL_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def KLCheckTargetPass : Pass<"kl-check-target", "::mlir::ModuleOp"> {
  let summary = "Refuse what cannot run on the chosen chips";
  let description = [{
    Checks everything that is constant: block, grid and cluster sizes, each
    launch against its kernel's attributes, shared memory, parameter bytes, warp
    widths, and ops that the chip lacks. It changes nothing.
  }];
  let options = [
    ListOption<"targets", "target", "std::string", 
               "Chips of one vendor; sm_90 if absent">];
  let dependentDialects = ["::mlir::kl::KLDialect"];
}

def KLExpandMemsetPass : Pass<"kl-expand-memset", "::mlir::ModuleOp"> {
  let summary = "Turn fills that the runtime cannot do into kernel launches";
  let description = [{
    The runtime fills contiguous memory with one byte. Every other `kl.memset`
    becomes the launch of a generated kernel.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"];
}

def KLFlattenModulesPass : Pass<"kl-flatten-modules", "::mlir::ModuleOp"> {
  let summary = "Move the contents of nested modules into the top one";
  let description = [{
    Private symbols and `gpu.module`s are renamed where their names clash. Two
    public definitions of one name are an error.
  }];
}

def KLResolveExportsPass : Pass<"kl-resolve-exports", "::mlir::ModuleOp"> {
  let summary = "Decide which kernels and variables have names outside the object";
  let description = [{
    Gives every `kl.export` its name, and exports each kernel that nothing refers
    to under its own name, made a C identifier, unless the module or the C library
    has that name already. Two explicit exports of one name are an error.
  }];
  let dependentDialects = ["::mlir::kl::KLDialect"];
}

def KLSetKernelAttributesPass
    : Pass<"kl-set-kernel-attributes", "::mlir::ModuleOp"> {
  let summary = "Set a kernel's cluster dims and launch bounds";
  let description = [{
    Specialises a kernel without editing its source. Bounds that are not given
    keep their values.
  }];
  let options = [
    Option<"kernelName", "kernel", "std::string", "",
           "The kernel's name; every kernel if absent">,
    ListOption<"clusterDims", "cluster-dims", "int", "One to three dims">,
    Option<"nonPortableCluster", "non-portable-cluster", "bool", "false",
           "Allow the largest clusters">,
    Option<"maxThreads", "max-threads", "int", "0", "The most threads in a block">,
    Option<"minBlocks", "min-blocks", "int", "0",
           "Blocks that should fit one multiprocessor">,
    Option<"maxClusterBlocks", "max-cluster-blocks", "int", "0",
           "The most blocks in a cluster">,
    Option<"maxRegisters", "max-registers", "int", "0",
           "The most registers for one thread">];
  let dependentDialects = ["::mlir::kl::KLDialect"];
}

def KLSpecializeKernelsPass : Pass<"kl-specialize-kernels", "::mlir::ModuleOp"> {
  let summary = "Tell each kernel what all of its launches have in common";
  let description = [{
    For a `gpu.func` that is neither exported nor used as a value. Constant grid
    and block sizes, arguments and buffer shapes move into the kernel, and
    arguments that it does not use are dropped. Buffers are marked `llvm.align` if
    they come from `kl.alloc`, and `llvm.noalias` if that is proved. Kernels that
    are then the same become one. It runs after `kl-check-target`.
  }];
  let options = [
    Option<"keepLocations", "keep-locations", "bool", "false",
           "Merge no kernels whose locations differ">];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect"];
}

def KLRelaxFloatsPass : Pass<"kl-relax-floats", "::mlir::ModuleOp"> {
  let summary = "Let device code fuse multiplies with adds, or more";
  let description = [{
    Adds the `contract` flag to every op in a `gpu.module` that takes it.
  }];
  let options = [
    Option<"fast", "fast", "bool", "false",
           "Also add `reassoc`, `nsz`, `arcp` and `afn`">];
}

def KLShardKernelsPass : Pass<"kl-shard-kernels", "::mlir::ModuleOp"> {
  let summary = "Regroup kernels into modules that compile side by side";
  let description = [{
    Replaces all `gpu.module`s with shards of similar size. Each holds its
    kernels and all that they use, under names that every assembler accepts.
    Kernels that share a device variable share a shard. Device code that nothing
    uses is dropped. It first flattens modules and resolves exports.
  }];
  let options = [
    Option<"single", "single", "bool", "false", "Make one shard of everything">,
    Option<"relocatable", "rdc", "bool", "false",
           "Make one shard, whose public functions and variables other objects' "
           "device code can use">];
  let dependentDialects = ["::mlir::kl::KLDialect"];
}

#endif
