kl_add_mlir_library(KLExecution
  Arguments.cpp
  ArgumentUses.cpp
  Call.cpp
  ContextLoan.cpp
  Devices.cpp
  Executable.cpp
  ForkGuard.cpp
  HostFailures.cpp
  LoadedProgram.cpp
  Program.cpp
  Reporting.cpp
  Results.cpp
  Runtime.cpp
  Serialize.cpp
  Thunks.cpp
  ValueForms.cpp
  LINK KLCompiler ${CMAKE_DL_LIBS})
set_source_files_properties(Program.cpp PROPERTIES
  COMPILE_DEFINITIONS KL_RUNNER_UTILS_DIR="${LLVM_LIBRARY_DIR}")
set_source_files_properties(Serialize.cpp PROPERTIES
  COMPILE_DEFINITIONS KL_VERSION="${PROJECT_VERSION}")
