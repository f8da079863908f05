# Each library uses only those above it.
add_subdirectory(Target)
add_subdirectory(Dialect)
add_subdirectory(Conversion)
add_subdirectory(Simulator)
add_subdirectory(Compiler)
add_subdirectory(Execution)
add_subdirectory(CAPI)

# All that the passes need, users before what they use.
set(KL_COMPILER_LIBRARIES KLCompiler KLSimulatorRetarget KLSimulatorRuntime
    KLConversion KLTransforms KLDialect KLTarget PARENT_SCOPE)
