#ifndef KL_BASE_TD
#define KL_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinTypeInterfaces.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def KL_Dialect : Dialect {
  let name = "kl";
  let cppNamespace = "::mlir::kl";
  let summary = "`kernel<<<grid, block>>>(args)` for MLIR";
  let description = [{
    Configures and launches kernels, orders work on streams, and exchanges
    values between the lanes of a warp. Kernels themselves stay upstream's: a
    `gpu.func` or `llvm.func` in a `gpu.module`.
  }];
  let dependentDialects = ["::mlir::gpu::GPUDialect", "::mlir::LLVM::LLVMDialect"];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
}

// Each can be stored in a memref.
class KL_Type<string name, string typeMnemonic>
    : TypeDef<KL_Dialect, name, [MemRefElementTypeInterface]> {
  let mnemonic = typeMnemonic;
}

def KL_Config : KL_Type<"Config", "config"> {
  let summary = "launch configuration";
  let description = [{
    What stands between `<<<` and `>>>`. `kl.configure` makes one, and it can
    go through calls, loops, branches and `arith.select`.
  }];
}

def KL_Stream : KL_Type<"Stream", "stream"> {
  let summary = "stream";
  let description = [{
    The runtime's own `cudaStream_t` or `hipStream_t`. C passes one to a host
    function as it is.
  }];
}

def KL_Event : KL_Type<"Event", "event"> {
  let summary = "event";
  let description = "The runtime's own `cudaEvent_t` or `hipEvent_t`.";
}

def KL_Kernel : KL_Type<"Kernel", "kernel"> {
  let summary = "kernel";
  let description = [{
    A kernel with these argument types, as a value: `!kl.kernel<(memref<?xf32>,
    i32)>`. It is the address that C passes to `cudaLaunchKernel` or
    `hipLaunchKernel`. A struct that the kernel takes by `llvm.byval` appears as
    the struct's type.
  }];
  let parameters = (ins OptionalArrayRefParameter<"::mlir::Type">:$arguments);
  let assemblyFormat = "`<` `(` (`)`) : ($arguments^ `)`)? `>`";
}

// The work that the host has enqueued on the device.
def KL_Queue : Resource<"::mlir::kl::QueueResource">;
// The other threads that a device op meets.
def KL_Peers : Resource<"::mlir::kl::PeerResource">;

def KL_RunsOnHost : NativeOpTrait<"RunsOnHost"> {
  let cppNamespace = "::mlir::kl";
}

class KL_Op<string mnemonic, list<Trait> traits = []>
    : Op<KL_Dialect, mnemonic, traits>;

class KL_HostOp<string mnemonic, list<Trait> traits = []>
    : KL_Op<mnemonic, traits # [KL_RunsOnHost]>;

class KL_QueueOp<string mnemonic, list<Trait> traits = []>
    : KL_HostOp<mnemonic, traits # [MemoryEffects<[MemWrite<KL_Queue>]>]>;

// The effects stop generic passes from sinking, hoisting, merging or erasing an
// op that other threads wait for.
class KL_ConvergentOp<string mnemonic, list<Trait> traits = []>
    : KL_Op<mnemonic, traits # [
        MemoryEffects<[MemRead<KL_Peers>, MemWrite<KL_Peers>]>]>;

// A convergent op that also orders memory accesses.
class KL_BarrierOp<string mnemonic, list<Trait> traits = []>
    : KL_Op<mnemonic, traits # [
        MemoryEffects<[MemRead, MemWrite, MemWrite<KL_Peers>]>]>;

defvar KL_OptionalStream = Arg<Optional<KL_Stream>,
    "the stream to order it on; the default stream if absent">;
defvar KL_OptionalStatus = Res<Optional<I32>,
    "the runtime's error code, 0 on success">;

#endif
