cmake_minimum_required(VERSION 3.25)
project(KernelsOnly LANGUAGES C)

find_package(KernelLaunch REQUIRED)
add_executable(greet main.c)
kl_target_kernels(greet SOURCES greeting.mlir CHIPS sm_90 OPTIONS --device=sim)
target_link_libraries(greet PRIVATE KernelLaunch::Simulator)
