include_directories(.)
kl_embed_text(
  KLToRuntime/Support/Errors.mlir
  KLToRuntime/Support/Graphs.mlir
  KLToRuntime/Support/Launches.mlir
  KLToRuntime/Support/Memory.mlir
  KLToRuntime/Support/Streams.mlir)

kl_add_mlir_library(KLConversion
  Common/DeviceBinary.cpp
  Common/ExpandFloats.cpp
  Common/ExpandHighLevelOps.cpp
  Common/ExpandMath.cpp
  Common/ExpandMemRefs.cpp
  Common/ExpandVectors.cpp
  Common/Int.cpp
  Common/LaneMath.cpp
  Common/LowerToLLVM.cpp
  Common/StackUse.cpp
  Common/VendorAttributes.cpp
  GPUToKL/Async.cpp
  GPUToKL/Binaries.cpp
  GPUToKL/GPUToKL.cpp
  GPUToKL/HostOps.cpp
  GPUToKL/LaneZero.cpp
  GPUToKL/MergeWaits.cpp
  GPUToKL/Outline.cpp
  GPUToKL/Shuffles.cpp
  KLToDevice/DeviceTarget.cpp
  KLToDevice/KernelEntry.cpp
  KLToDevice/LowerDevice.cpp
  KLToDevice/Reductions.cpp
  KLToDevice/Uniformity.cpp
  KLToDevice/WarpBuilder.cpp
  KLToDevice/WordPacking.cpp
  KLToGPU/KLToGPU.cpp
  KLToNVVM/GridBarrier.cpp
  KLToNVVM/KLToNVVM.cpp
  KLToNVVM/TensorCores.cpp
  KLToROCDL/BuildShuffle.cpp
  KLToROCDL/KLToROCDL.cpp
  KLToROCDL/PlanMoves.cpp
  KLToRuntime/CCallingConvention.cpp
  KLToRuntime/Config.cpp
  KLToRuntime/Copy.cpp
  KLToRuntime/Graph.cpp
  KLToRuntime/HostModule.cpp
  KLToRuntime/HostTarget.cpp
  KLToRuntime/KLToRuntime.cpp
  KLToRuntime/Launch.cpp
  KLToRuntime/Print.cpp
  KLToRuntime/QueueOps.cpp
  KLToRuntime/Registration.cpp
  KLToRuntime/Stubs.cpp
  KLToRuntime/TensorMap.cpp
  LINK KLTransforms
       MLIRAffineToStandard MLIRAffineTransforms MLIRArithToLLVM
       MLIRArithTransforms MLIRAsyncDialect MLIRComplexToLLVM MLIRComplexToStandard
       MLIRControlFlowToLLVM MLIRFuncToLLVM MLIRGPUToNVVMTransforms
       MLIRGPUToROCDLTransforms MLIRIndexToLLVM MLIRMathToLibm
       MLIRMathToLLVM MLIRMathTransforms MLIRMemRefToLLVM
       MLIRMemRefTransforms MLIRNVGPUToNVVM MLIRNVVMToLLVM
       MLIRParser MLIRSCFToControlFlow MLIRUBToLLVM MLIRVectorToLLVM
       MLIRVectorToSCF MLIRVectorTransforms)
