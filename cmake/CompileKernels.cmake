# kl_target_kernels(<target> SOURCES <file.mlir>... CHIPS <chip>...
#                   [LINK_BITCODE <file>...] [OPTIONS <kl-compile option>...])
#
# Compiles each source into the target, which can include <its stem>.h. Call it in
# the directory that made the target, and link a runtime yourself.
function(kl_target_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CHIPS;LINK_BITCODE;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES OR NOT arg_CHIPS)
    message(FATAL_ERROR "kl_target_kernels takes a target, SOURCES and CHIPS")
  endif()
  list(JOIN arg_CHIPS "," chips)
  set(libraries "")
  foreach(library IN LISTS arg_LINK_BITCODE)
    cmake_path(ABSOLUTE_PATH library)
    list(APPEND libraries ${library})
    list(APPEND arg_OPTIONS --link-bitcode=${library})
  endforeach()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels)
  file(MAKE_DIRECTORY ${folder})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM LAST_ONLY stem)
    set(compile KernelLaunch::kl-compile ${source} --target=${chips} ${arg_OPTIONS})
    add_custom_command(OUTPUT ${folder}/${stem}.o ${folder}/${stem}.h
      COMMAND ${compile} -o ${folder}/${stem}.o
      COMMAND ${compile} --emit=header -o ${folder}/${stem}.h
      DEPENDS KernelLaunch::kl-compile ${source} ${libraries} VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${stem}.o ${folder}/${stem}.h)
  endforeach()
endfunction()
