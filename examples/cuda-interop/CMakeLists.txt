# One program from a .cu file and a .mlir file, each launching the other's kernel.
#
#   cmake -S . -B build && cmake --build build && build/interop
#
# kl-compile must be on the PATH, or named with -DKL_COMPILE=.

cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "The chips, as in 80;90")
project(CUDAInterop LANGUAGES CXX CUDA)

find_program(KL_COMPILE kl-compile REQUIRED)
list(TRANSFORM CMAKE_CUDA_ARCHITECTURES PREPEND sm_ OUTPUT_VARIABLE chips)
list(JOIN chips , chips)

set(source ${CMAKE_CURRENT_SOURCE_DIR}/kernels.mlir)
add_custom_command(
  OUTPUT kernels.o kernels.h
  COMMAND ${KL_COMPILE} ${source} --target=${chips} -o kernels.o
  COMMAND ${KL_COMPILE} ${source} --target=${chips} --emit=header -o kernels.h
  DEPENDS ${source} ${KL_COMPILE}
  VERBATIM)

add_executable(interop main.cu kernels.h kernels.o)
target_include_directories(interop PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
