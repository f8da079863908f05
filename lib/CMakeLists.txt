# Each library uses only those above it.
add_subdirectory(Target)
add_subdirectory(Dialect)
add_subdirectory(Conversion)
add_subdirectory(Simulator)
add_subdirectory(Compiler)
add_subdirectory(Execution)
add_subdirectory(CAPI)
