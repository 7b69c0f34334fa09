# Each folder of tests has its own CMakeLists.txt, which uses the functions below.

# runnel_test_program(NAME SOURCES file... [LIBRARIES target...] [EMBED file...])
# A cmocka program that can include "support/*.h". EMBED files, named from the current folder,
# become the array `test_files` of support/files.h.
function(runnel_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;EMBED")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_support ${arg_LIBRARIES})
  if(arg_EMBED)
    list(JOIN arg_EMBED "|" names)
    set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
    add_custom_command(
      OUTPUT ${name}_files.c
      COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DFILES=${names}
              -DSYMBOL=test_files -DOUTPUT=${name}_files.c -P ${script}
      DEPENDS ${arg_EMBED} ${script}
      VERBATIM)
    target_sources(${name} PRIVATE ${name}_files.c)
  endif()
endfunction()

# runnel_test_run(NAME COMMAND program argument... [ENVIRONMENT NAME=VALUE...])
# One CTest entry. Kernels are cached in the build folder, and exit status 77 means skipped.
function(runnel_test_run name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set(environment RUNNEL_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache ${arg_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77
                                          TIMEOUT 900)
endfunction()

# runnel_test(NAME SOURCES file... [LIBRARIES target...] [EMBED file...])
# Both at once: the program test_NAME and the entry NAME.
function(runnel_test name)
  runnel_test_program(test_${name} ${ARGN})
  runnel_test_run(${name} COMMAND test_${name})
endfunction()

# CTest hides the output of tests that did not fail, so this repeats the reasons for skips.
file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake
     "set(CTEST_CUSTOM_POST_TEST \"${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/support/list_skips.cmake\")\n")

add_subdirectory(support)
