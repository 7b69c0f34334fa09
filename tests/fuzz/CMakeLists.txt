# A libFuzzer target for the front end. It needs clang and its own build folder:
#   CC=clang cmake -S . -B build/fuzz -DRUNNEL_FUZZ=ON -DRUNNEL_SANITIZE=ON
#   cmake --build build/fuzz --target fuzz
option(RUNNEL_FUZZ "Build the front end's fuzzer" OFF)
set(RUNNEL_FUZZ_SECONDS 3600 CACHE STRING "How long the fuzz target runs")
if(NOT RUNNEL_FUZZ)
  # Every build compiles it, so that it cannot rot.
  add_library(fuzz_front OBJECT front.c)
  target_link_libraries(fuzz_front PRIVATE runnel_compiler)
  add_library(fuzz_dds OBJECT dds.c)
  target_link_libraries(fuzz_dds PRIVATE runnel)
  return()
endif()

target_compile_options(runnel_compiler PRIVATE -fsanitize=fuzzer-no-link)
add_executable(fuzz_front front.c)
target_link_libraries(fuzz_front PRIVATE runnel_compiler)
target_link_options(fuzz_front PRIVATE -fsanitize=fuzzer)
add_custom_target(fuzz
  COMMAND ${CMAKE_COMMAND} -E make_directory corpus
  COMMAND fuzz_front -max_total_time=${RUNNEL_FUZZ_SECONDS} -max_len=4096 -timeout=25
          -dict=${CMAKE_CURRENT_SOURCE_DIR}/opencl.dict corpus ${CMAKE_CURRENT_SOURCE_DIR}/seeds
  USES_TERMINAL)

# The DDS parser finds its way in without seeds.
add_executable(fuzz_dds dds.c ../../src/codec/bc/dds.c ../../src/codec/bc/format.c
                        ../../src/base/error.c)
target_include_directories(fuzz_dds PRIVATE ../../include ../../src)
target_compile_options(fuzz_dds PRIVATE -fsanitize=fuzzer)
target_link_options(fuzz_dds PRIVATE -fsanitize=fuzzer)
