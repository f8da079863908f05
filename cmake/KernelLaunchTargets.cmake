# How KernelLaunch's libraries, tools and generated files are declared.

add_compile_options(-Wall -Wextra -Wno-unused-parameter
                    -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections)
include_directories(${PROJECT_SOURCE_DIR}/include)
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/include)

add_custom_target(kl_generated)

set(KL_ALL_OF_UPSTREAM MLIRRegisterAllDialects MLIRRegisterAllExtensions
    MLIRRegisterAllPasses MLIRToLLVMIRTranslationRegistration)

# kl_tablegen(<input.td> <output> <mlir-tblgen arguments>...)
function(kl_tablegen input output)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${output})
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT ${output}
    COMMAND mlir-tblgen ${ARGN} ${includes} -I${PROJECT_SOURCE_DIR}/include
            ${CMAKE_CURRENT_SOURCE_DIR}/${input} --write-if-changed
            -o ${output} -d ${output}.d
    DEPENDS ${input} DEPFILE ${output}.d VERBATIM)
  cmake_path(RELATIVE_PATH output BASE_DIRECTORY ${PROJECT_BINARY_DIR}
             OUTPUT_VARIABLE name)
  string(MAKE_C_IDENTIFIER ${name} name)
  add_custom_target(${name} DEPENDS ${output})
  add_dependencies(kl_generated ${name})
endfunction()

# kl_embed_text(<file>...) lets C++ include each <file>.inc as a string literal.
function(kl_embed_text)
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    cmake_path(GET file FILENAME name)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/KernelLaunch/${name}.inc
         CONTENT "R\"embedded(@text@)embedded\"" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
endfunction()

function(kl_use_llvm_headers target)
  target_include_directories(${target} SYSTEM PUBLIC
    ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS} ${LLD_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE -fno-exceptions
    $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
    # Without the timestamp, ccache can reuse results built on the header.
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "")
add_library(kl_precompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
kl_use_llvm_headers(kl_precompiled)
target_precompile_headers(kl_precompiled PRIVATE
  <llvm/IR/IRBuilder.h>
  <llvm/IR/Module.h>
  <mlir/Conversion/LLVMCommon/Pattern.h>
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/GPU/IR/GPUDialect.h>
  <mlir/Dialect/LLVMIR/LLVMDialect.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Pass/Pass.h>
  <mlir/Transforms/DialectConversion.h>)

# kl_add_mlir_library(<name> <source>... LINK <library>...)
function(kl_add_mlir_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_library(${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  kl_use_llvm_headers(${name})
  target_precompile_headers(${name} REUSE_FROM kl_precompiled)
  target_link_libraries(${name} PUBLIC ${arg_LINK}
    $<BUILD_INTERFACE:kl_static_llvm> $<INSTALL_INTERFACE:KernelLaunch::LLVM>)
  add_dependencies(${name} kl_generated)
endfunction()

# kl_add_tool(<name> <library>...) builds <name>/<name>.cpp into bin/.
# Its `main` is renamed, so that libKernelLaunch can hold all the tools too.
function(kl_add_tool name)
  string(MAKE_C_IDENTIFIER ${name}_main main)
  kl_add_mlir_library(${name}-main ${name}/${name}.cpp LINK ${ARGN})
  target_compile_definitions(${name}-main PRIVATE main=${main})
  file(CONFIGURE OUTPUT ${main}.cpp CONTENT
       "int @main@(int, char **);
        int main(int argc, char **argv) { return @main@(argc, argv); }")
  add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${main}.cpp)
  target_link_libraries(${name} PRIVATE ${name}-main)
  # No relocations and few shared libraries to process at start-up.
  target_link_options(${name} PRIVATE -no-pie -static-libstdc++
                      LINKER:--gc-sections LINKER:--as-needed)
endfunction()
