# Defines kl_static_llvm, the LLVM libraries that every tool links statically.
# Loading the shared libLLVM takes longer than compiling a small kernel.

# Distributions make the static MLIR and lld libraries depend on shared LLVM.
foreach(library IN LISTS MLIR_EXPORTED_TARGETS LLD_EXPORTED_TARGETS)
  get_target_property(dependencies ${library} INTERFACE_LINK_LIBRARIES)
  if(dependencies)
    list(REMOVE_ITEM dependencies LLVM "$<LINK_ONLY:LLVM>")
    set_target_properties(${library} PROPERTIES
                          INTERFACE_LINK_LIBRARIES "${dependencies}")
  endif()
endforeach()

set(KL_LLVM_BACKENDS X86 AArch64 NVPTX AMDGPU)
llvm_map_components_to_libnames(components ${KL_LLVM_BACKENDS}
  Coroutines DTLTO FrontendOpenMP LTO MCJIT Option OrcJIT OrcDebugging Passes)

add_library(kl_static_llvm INTERFACE)
target_link_libraries(kl_static_llvm INTERFACE ${components})

# Code that initialises "all targets" would link in every back end, and each
# one's static constructors add to start-up. Empty initialisers keep them out.
set(unused ${LLVM_ALL_TARGETS} ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_DUPLICATES unused)
list(REMOVE_ITEM unused ${KL_LLVM_BACKENDS})
set(initializers "")
foreach(backend IN LISTS unused)
  foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
    string(APPEND initializers "void LLVMInitialize${backend}${part}(void) {}\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT UnusedBackends.c CONTENT "${initializers}")
add_library(kl_unused_backends STATIC ${PROJECT_BINARY_DIR}/UnusedBackends.c)
target_link_libraries(kl_static_llvm INTERFACE kl_unused_backends)
