# For a program that links MLIR itself.
kl_add_mlir_library(KLCAPIRegistration Registration.cpp
  LINK KLCompiler MLIRCAPIIR)

kl_add_mlir_library(KLCAPI Executable.cpp Library.cpp Module.cpp
  LINK KLExecution kl-compile-main kl-opt-main kl-run-main)
set_source_files_properties(Library.cpp PROPERTIES
  COMPILE_DEFINITIONS KL_VERSION="${PROJECT_VERSION}")

# For any other: it holds all of MLIR and LLVM, and exports only the C API.
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
add_library(KernelLaunch SHARED ${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp)
target_link_libraries(KernelLaunch PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,KLCAPI>)
target_link_options(KernelLaunch PRIVATE -static-libstdc++
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map
  LINKER:--gc-sections LINKER:--as-needed LINKER:-z,defs LINKER:-z,nodelete)
