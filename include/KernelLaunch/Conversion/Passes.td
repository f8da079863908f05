#ifndef KL_CONVERSION_PASSES_TD
#define KL_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertGPUToKLPass : Pass<"convert-gpu-to-kl", "::mlir::ModuleOp"> {
  let summary = "Import upstream's launches, memory ops and shuffles";
  let description = [{
    Outlines `gpu.launch`, then rewrites `gpu.launch_func`, `gpu.alloc`,
    `gpu.dealloc`, `gpu.memcpy`, `gpu.memset`, `gpu.wait`, `gpu.host_register`,
    `gpu.host_unregister`, `gpu.set_default_device`, `gpu.shuffle` and
    `gpu.rotate` as `kl` ops with the same meaning. A blocking op becomes the
    `kl` op and a wait; a token becomes a stream. A `gpu.binary` becomes a
    `gpu.module` that holds its objects, `async` code runs in program order, and
    `gpu.warp_execute_on_lane_0` passes its values through shared memory.

    Run it before any generic pass: `gpu.shuffle` is marked pure, so they move it
    where other lanes cannot take part.
  }];
  let options = [
    Option<"mergesWaits", "merge-waits", "bool", "false",
           "Give blocking ops one wait, where the host cannot tell. Buffer "
           "deallocation must have run already">];
}

def ConvertKLToGPUPass : Pass<"convert-kl-to-gpu", "::mlir::ModuleOp"> {
  let summary = "Export to upstream's `gpu` dialect, for its own back ends";
  let description = [{
    Launches and memory ops become upstream's, and complete before the host goes
    on. What upstream cannot express is an error: a status result, a
    configuration that is not a `kl.configure` at the launch, cooperative
    launches, streams that the program creates, events, lane masks, and the
    cluster, grid and vote ops. Upstream's shuffles need all 32 lanes to take part.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::kl::KLDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"];
}

class KL_DeviceConversion<string name> : Pass<name, "::mlir::gpu::GPUModuleOp"> {
  let description = [{
    Lowers kernels, and the functions and variables beside them, all the way to
    the LLVM dialect. Kernels get their final parameters, and keep the type that
    launches use in `kl.source_type`.
  }];
}

def ConvertKLToNVVMPass : KL_DeviceConversion<"convert-kl-to-nvvm"> {
  let summary = "Lower device code for an NVIDIA chip";
  let options = [Option<"target", "target", "std::string", "\"sm_90\"", "The chip">];
}

def ConvertKLToROCDLPass : KL_DeviceConversion<"convert-kl-to-rocdl"> {
  let summary = "Lower device code for an AMD chip";
  let options = [Option<"target", "target", "std::string", "\"gfx942\"", "The chip">];
}

def ConvertKLToRuntimePass : Pass<"convert-kl-to-runtime", "::mlir::ModuleOp"> {
  let summary = "Lower host code to calls of the CUDA or HIP runtime";
  let description = [{
    Lowers everything outside the `gpu.module`s to the LLVM dialect, and adds
    the constructor that registers one image for each of them. The images are
    left as external symbols for `kl-embed-images` to define.

    It also takes `kl-compile`'s options for host code: `launch-abi`,
    `sdk-version`, `default-stream`, `host-triple`, `external-kernels`,
    `host-only` and `rdc`.
  }];
  let options = [
    ListOption<"targets", "target", "std::string",
               "Chips of one vendor; sm_90 if absent">];
}

#endif
