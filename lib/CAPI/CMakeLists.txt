# For a program that links MLIR itself.
kl_add_mlir_library(KLCAPIRegistration Registration.cpp
  LINK KLCompiler MLIRCAPIIR)

kl_add_mlir_library(KLCAPI Executable.cpp Library.cpp Module.cpp
  LINK KLExecution ${KL_ALL_OF_UPSTREAM})
set_source_files_properties(Library.cpp PROPERTIES
  COMPILE_DEFINITIONS KL_VERSION="${PROJECT_VERSION}")
