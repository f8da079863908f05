cmake_minimum_required(VERSION 3.25)
project(KernelLaunch VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "KernelLaunch needs MLIR 22, but ${MLIR_DIR} has "
                      "${LLVM_VERSION}. Set MLIR_DIR to an MLIR 22 build.")
endif()
find_package(LLD REQUIRED CONFIG HINTS ${MLIR_DIR}/../lld)
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context)
find_package(Threads REQUIRED)

include(cmake/StaticLLVM.cmake)
include(cmake/KernelLaunchTargets.cmake)

add_subdirectory(include/KernelLaunch)
add_subdirectory(lib)
add_subdirectory(tools)

option(KL_BUILD_TESTS "Build the tests" ON)
if(KL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
