kl_embed_text(KLToRuntime/HostSupport.mlir)

kl_add_mlir_library(KLConversion
  Common/ExpandHighLevelOps.cpp
  Common/ExpandMath.cpp
  Common/Int.cpp
  Common/LowerToLLVM.cpp
  Common/UpstreamForms.cpp
  GPUToKL/GPUToKL.cpp
  GPUToKL/HostOps.cpp
  GPUToKL/Outline.cpp
  GPUToKL/Shuffles.cpp
  KLToDevice/KernelEntry.cpp
  KLToDevice/LowerDevice.cpp
  KLToDevice/Reductions.cpp
  KLToDevice/WarpBuilder.cpp
  KLToDevice/WordPacking.cpp
  KLToGPU/KLToGPU.cpp
  KLToNVVM/GridBarrier.cpp
  KLToNVVM/KLToNVVM.cpp
  KLToROCDL/BuildShuffle.cpp
  KLToROCDL/KLToROCDL.cpp
  KLToROCDL/PlanMoves.cpp
  KLToRuntime/CCallingConvention.cpp
  KLToRuntime/Config.cpp
  KLToRuntime/HostModule.cpp
  KLToRuntime/HostTarget.cpp
  KLToRuntime/KLToRuntime.cpp
  KLToRuntime/Launch.cpp
  KLToRuntime/Print.cpp
  KLToRuntime/QueueOps.cpp
  KLToRuntime/Registration.cpp
  KLToRuntime/Stubs.cpp
  LINK KLTransforms
       MLIRAffineToStandard MLIRAffineTransforms MLIRArithToLLVM
       MLIRArithTransforms MLIRComplexToLLVM MLIRComplexToStandard
       MLIRControlFlowToLLVM MLIRFuncToLLVM MLIRGPUToNVVMTransforms
       MLIRGPUToROCDLTransforms MLIRIndexToLLVM MLIRMathToLibm
       MLIRMathToLLVM MLIRMathTransforms MLIRMemRefToLLVM MLIRMemRefTransforms MLIRNVVMToLLVM
       MLIRParser MLIRSCFToControlFlow MLIRUBToLLVM MLIRVectorToLLVM
       MLIRVectorToSCF MLIRVectorTransforms)
