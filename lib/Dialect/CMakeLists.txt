kl_add_mlir_library(KLDialect
  IR/BufferDeallocation.cpp
  IR/CNames.cpp
  IR/DeviceOps.cpp
  IR/GraphOp.cpp
  IR/Kernel.cpp
  IR/KernelABI.cpp
  IR/KernelAttributes.cpp
  IR/KLAttributes.cpp
  IR/KLDialect.cpp
  IR/LaunchOps.cpp
  IR/MemoryOps.cpp
  IR/Storage.cpp
  LINK KLTarget MLIRBufferizationDialect MLIRGPUDialect MLIRLLVMDialect
       MLIRMemRefDialect MLIRNVGPUDialect)

kl_add_mlir_library(KLTransforms
  Transforms/CheckKernels.cpp
  Transforms/CheckLaunches.cpp
  Transforms/CheckLimits.cpp
  Transforms/CheckSizes.cpp
  Transforms/CheckTarget.cpp
  Transforms/DeviceNames.cpp
  Transforms/DeviceSymbols.cpp
  Transforms/ExpandMemset.cpp
  Transforms/Fingerprint.cpp
  Transforms/FlattenModules.cpp
  Transforms/MarkBuffers.cpp
  Transforms/ParseChips.cpp
  Transforms/RelaxFloats.cpp
  Transforms/ResolveExports.cpp
  Transforms/SetKernelAttributes.cpp
  Transforms/ShardKernels.cpp
  Transforms/SpecializeKernels.cpp
  LINK KLDialect MLIRArithDialect MLIRMemRefDialect MLIRNVVMDialect MLIRPass
       MLIRSCFDialect)
