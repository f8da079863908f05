# Instruments our code, and MLIR's headers but not its libraries. Needs clang.

set(KL_SANITIZERS "" CACHE STRING "address,undefined or thread")
if(NOT KL_SANITIZERS)
  return()
endif()

string(SUBSTRING ${KL_SANITIZERS} 0 1 initial)
execute_process(
  COMMAND ${CMAKE_CXX_COMPILER}
          -print-file-name=libclang_rt.${initial}san-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE KL_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET KL_SANITIZER_RUNTIME PARENT_PATH folder)

# The check of a callee's type reads before the start of code made at run time.
add_compile_options(-fsanitize=${KL_SANITIZERS} -fno-sanitize=function,vptr
                    -fno-sanitize-recover=all -fno-omit-frame-pointer)
# Shared, so that our libraries also work in programs built without it.
set(KL_SANITIZER_LINK_OPTIONS
    -fsanitize=${KL_SANITIZERS} -shared-libsan LINKER:-rpath,${folder})
add_link_options(${KL_SANITIZER_LINK_OPTIONS})

# The simulator abandons stacks, and their frames would stay on the sanitizers' books.
set(KL_SANITIZED_SIMULATOR_OPTIONS -O1 "SHELL:-mllvm -asan-stack=0"
    "SHELL:-mllvm -tsan-instrument-func-entry-exit=0")
