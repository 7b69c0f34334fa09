# Each folder of tests has its own CMakeLists.txt, which uses the functions below.

# runnel_test_embed(TARGET SYMBOL file...)
# Adds the files, named from the current folder, to the target as the source_file array SYMBOL.
function(runnel_test_embed target symbol)
  list(JOIN ARGN "|" names)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(
    OUTPUT ${target}_files.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DFILES=${names} -DSYMBOL=${symbol}
            -DOUTPUT=${target}_files.c -P ${script}
    DEPENDS ${ARGN} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${target}_files.c)
endfunction()

# runnel_test_program(NAME SOURCES file... [LIBRARIES target...] [EMBED file...])
# A cmocka program that can include "support/*.h". EMBED files become the array `test_files` of
# support/files.h.
function(runnel_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;EMBED")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_support ${arg_LIBRARIES})
  if(arg_EMBED)
    runnel_test_embed(${name} test_files ${arg_EMBED})
  endif()
endfunction()

# runnel_test_run(NAME COMMAND program argument... [ENVIRONMENT NAME=VALUE...])
# One CTest entry. Exit status 77 means skipped.
function(runnel_test_run name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${arg_ENVIRONMENT}" SKIP_RETURN_CODE 77
                                          TIMEOUT 900)
  # An emulator runs the test's own program, but none that this starts. Only `cpu` is there, with the
  # cross compiler and one instruction set.
  list(GET arg_COMMAND 0 program)
  if(CMAKE_CROSSCOMPILING AND (NOT program MATCHES "^(test_|runnel-)" OR program STREQUAL test_cli
                               OR arg_ENVIRONMENT MATCHES "DEVICE=(cuda|gl|opencl|vulkan)|ISA=avx|RUNNEL_CC="))
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

# runnel_test(NAME SOURCES file... [LIBRARIES target...] [EMBED file...])
# Both at once: the program test_NAME and the entry NAME.
function(runnel_test name)
  runnel_test_program(test_${name} ${ARGN})
  runnel_test_run(${name} COMMAND test_${name})
endfunction()

# CTest reads this file first, so no test touches the user's caches. PoCL would otherwise compile
# a kernel again for each local size.
file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake
     "set(ENV{RUNNEL_CACHE_DIR} \"${PROJECT_BINARY_DIR}/kernel-cache\")\n"
     "set(ENV{POCL_CACHE_DIR} \"${PROJECT_BINARY_DIR}/pocl-cache\")\n"
     "set(ENV{POCL_WORK_GROUP_SPECIALIZATION} 0)\n")

# CTest hides the output of tests that did not fail, so this repeats the reasons for skips.
file(APPEND ${PROJECT_BINARY_DIR}/CTestCustom.cmake
     "set(CTEST_CUSTOM_POST_TEST \"${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/support/list_skips.cmake\")\n")

# The devices besides `cpu`. The sanitisers would report on other projects' drivers.
set(RUNNEL_TEST_DEVICES cuda)
if(NOT RUNNEL_SANITIZE)
  foreach(api vulkan gl opencl)
    string(TOUPPER ${api} part)
    if(RUNNEL_HAS_${part})
      list(APPEND RUNNEL_TEST_DEVICES ${api})
    endif()
  endforeach()
endif()

add_subdirectory(support)
add_subdirectory(accuracy)
add_subdirectory(bc)
add_subdirectory(algo)
add_subdirectory(ahead)
add_subdirectory(check)
add_subdirectory(cli)
add_subdirectory(compiler)
add_subdirectory(conformance)
add_subdirectory(cuda)
add_subdirectory(docs)
add_subdirectory(front)
add_subdirectory(fuzz)
add_subdirectory(install)
add_subdirectory(load)
add_subdirectory(mpi)

add_subdirectory(random)
add_subdirectory(rle)
add_subdirectory(runtime)
add_subdirectory(streams)
add_subdirectory(sort)
if(RUNNEL_HAS_EVERY_API)
  add_subdirectory(bench)
  add_subdirectory(gl)
  add_subdirectory(icd)
  add_subdirectory(outside)
  add_subdirectory(vulkan)
endif()
