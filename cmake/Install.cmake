# What `cmake --install` and `cpack` hold.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/KernelLaunch)

# These need no MLIR on the user's machine.
set_target_properties(KernelLaunch PROPERTIES EXPORT_NAME CAPI)
set_target_properties(KLSimulator PROPERTIES EXPORT_NAME Simulator)
install(TARGETS kl-compile kl-opt kl-run kl-lsp-server KernelLaunch KLSimulator
        EXPORT KernelLaunchTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS KLPlugin LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})

set(mlir_libraries ${KL_COMPILER_LIBRARIES} KLCAPIRegistration)
foreach(library IN LISTS mlir_libraries)
  string(REGEX REPLACE "^KL" "" name ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${library} INTERFACE cxx_std_20)
endforeach()
install(TARGETS ${mlir_libraries} EXPORT KernelLaunchMLIRTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE
        FILES_MATCHING PATTERN *.h PATTERN *.td PATTERN *.h.inc PATTERN CMakeFiles EXCLUDE)
install(FILES LICENSE TYPE DOC)

foreach(set KernelLaunchTargets KernelLaunchMLIRTargets)
  install(EXPORT ${set} NAMESPACE KernelLaunch:: DESTINATION ${package_folder})
endforeach()
# Not where find_package would take the build tree for the package.
set(staged ${PROJECT_BINARY_DIR}/to-install)
configure_file(cmake/KernelLaunchConfig.cmake.in ${staged}/KernelLaunchConfig.cmake @ONLY)
write_basic_package_version_file(${staged}/KernelLaunchConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES cmake/CompileKernels.cmake
              ${staged}/KernelLaunchConfig.cmake
              ${staged}/KernelLaunchConfigVersion.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The KernelLaunch authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "GPU kernel launches for MLIR")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libboost-context-dev, liblld-22-dev, libmlir-22-dev, rocm-device-libs")
set(CPACK_STRIP_FILES ON)
include(CPack)
