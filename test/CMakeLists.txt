configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(kl-unit-tests
  unit/ChipTest.cpp
  unit/KernelABITest.cpp
  unit/SimulatorRuntimeTest.cpp)
set_target_properties(kl-unit-tests PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(kl-unit-tests PRIVATE
  KLDialect KLSimulatorRuntime MLIRParser MLIRTargetLLVMIRExport GTest::gtest_main)
gtest_discover_tests(kl-unit-tests DISCOVERY_MODE PRE_TEST)

add_executable(kl-test-launch CAPI/launch.c)
target_link_libraries(kl-test-launch PRIVATE KernelLaunch)
add_executable(kl-test-register CAPI/register.c)
target_link_libraries(kl-test-register PRIVATE KLCAPIRegistration)
target_link_options(kl-test-register PRIVATE LINKER:--gc-sections)
