# runnel_add_kernels(TARGET [file...] [CALLS file...] [DEFINES NAME[=VALUE]...]
#                    [INCLUDE_DIRECTORIES folder...])
# Compiles each kernel file, and what each C or C++ file's runnel_calls() needs, ahead of time into the
# target. That can then include "NAME.h", NAME being the file's name up to its last dot. The target
# still has to link the library.
cmake_policy(VERSION 3.21)
function(runnel_add_kernels target)
  if(NOT TARGET runnel::command)
    message(FATAL_ERROR "runnel_add_kernels() needs the command, and this Runnel was built without it")
  elseif(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "runnel_add_kernels() makes C files, so add C to the project's languages")
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "CALLS;DEFINES;INCLUDE_DIRECTORIES")
  list(TRANSFORM arg_DEFINES PREPEND -D OUTPUT_VARIABLE options)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    get_filename_component(folder "${folder}" ABSOLUTE)
    list(APPEND options "-I${folder}")
  endforeach()
  set(made "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels")
  file(MAKE_DIRECTORY "${made}")
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(file "${file}" ABSOLUTE)
    get_filename_component(name "${file}" NAME_WLE)
    add_custom_command(
      OUTPUT "${made}/${name}.c" "${made}/${name}.h"
      COMMAND runnel::command compile "${file}" -o "${made}/${name}.c" --depfile "${made}/${name}.d"
              ${options}
      DEPENDS "${file}" runnel::command
      DEPFILE "${made}/${name}.d"
      VERBATIM)
    target_sources(${target} PRIVATE "${made}/${name}.c" "${made}/${name}.h")
  endforeach()
  foreach(file IN LISTS arg_CALLS)
    get_filename_component(name "${file}" NAME_WLE)
    string(MAKE_C_IDENTIFIER "${target}_${name}_module" module)
    add_library(${module} MODULE EXCLUDE_FROM_ALL "${file}")
    target_compile_definitions(${module} PRIVATE ${arg_DEFINES})
    target_include_directories(${module} PRIVATE ${arg_INCLUDE_DIRECTORIES})
    target_link_libraries(${module} PRIVATE runnel::runnel)
    add_custom_command(
      OUTPUT "${made}/${name}.c" "${made}/${name}.h"
      COMMAND runnel::command compile $<TARGET_FILE:${module}> -o "${made}/${name}.c"
      DEPENDS ${module} runnel::command
      VERBATIM)
    target_sources(${target} PRIVATE "${made}/${name}.c" "${made}/${name}.h")
  endforeach()
  target_include_directories(${target} PRIVATE "${made}")
endfunction()
