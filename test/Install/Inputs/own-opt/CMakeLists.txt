cmake_minimum_required(VERSION 3.25)
project(OwnOpt LANGUAGES C CXX)

find_package(KernelLaunch 0.1 REQUIRED COMPONENTS MLIR)
add_executable(own-opt own-opt.cpp)
target_link_libraries(own-opt PRIVATE KernelLaunch::Compiler MLIROptLib)
