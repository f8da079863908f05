kl_embed_text(BFloat.ll)

kl_add_mlir_library(KLCompiler
  AMDBackend.cpp
  AttachImages.cpp
  Backend.cpp
  Blame.cpp
  Cache.cpp
  CodeGen.cpp
  Compiler.cpp
  Containers.cpp
  External.cpp
  Header.cpp
  HostCode.cpp
  HostEntry.cpp
  ImageBuilder.cpp
  Input.cpp
  LargeData.cpp
  LineTables.cpp
  NarrowIndices.cpp
  NVIDIABackend.cpp
  Output.cpp
  Passes.cpp
  Prebuilt.cpp
  Session.cpp
  SimulatorBackend.cpp
  Toolkits.cpp
  TuneDeviceCode.cpp
  LINK KLConversion KLSimulatorRetarget lldELF
       MLIRBuiltinToLLVMIRTranslation MLIRGPUToLLVMIRTranslation
       MLIRLinalgDialect MLIRLLVMToLLVMIRTranslation MLIRNVVMToLLVMIRTranslation
       MLIRROCDLToLLVMIRTranslation)
# See describeCompiler in Cache.cpp, and keepOptions in AMDBackend.cpp.
target_link_options(KLCompiler INTERFACE LINKER:--build-id
  LINKER:--wrap=_ZN4llvm2cl25ResetAllOptionOccurrencesEv)
