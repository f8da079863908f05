kl_add_mlir_library(KLExecution Devices.cpp Program.cpp
  LINK KLCompiler ${CMAKE_DL_LIBS})
set_source_files_properties(Program.cpp PROPERTIES
  COMPILE_DEFINITIONS KL_RUNNER_UTILS_DIR="${LLVM_LIBRARY_DIR}")
