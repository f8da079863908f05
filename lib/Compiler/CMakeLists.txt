kl_embed_text(BFloat.ll)

kl_add_mlir_library(KLCompiler
  AMDBackend.cpp
  Backend.cpp
  Blame.cpp
  CodeGen.cpp
  Compiler.cpp
  Containers.cpp
  External.cpp
  Header.cpp
  HostCode.cpp
  ImageBuilder.cpp
  Input.cpp
  LargeData.cpp
  LineTables.cpp
  NVIDIABackend.cpp
  Output.cpp
  Passes.cpp
  Prebuilt.cpp
  Session.cpp
  SimulatorBackend.cpp
  Toolkits.cpp
  LINK KLConversion KLSimulatorRetarget lldELF
       MLIRBuiltinToLLVMIRTranslation MLIRGPUToLLVMIRTranslation
       MLIRLinalgDialect MLIRLLVMToLLVMIRTranslation MLIRNVVMToLLVMIRTranslation
       MLIRROCDLToLLVMIRTranslation)
# See keepOptions in AMDBackend.cpp.
target_link_options(KLCompiler INTERFACE
  LINKER:--wrap=_ZN4llvm2cl25ResetAllOptionOccurrencesEv)
