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
  add_library(fuzz_run_lengths OBJECT run_lengths.c codec_files.c)
  target_compile_definitions(fuzz_run_lengths PRIVATE FORMAT=tga_format)
  target_link_libraries(fuzz_run_lengths PRIVATE test_device array_files PkgConfig::CJSON)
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

# The run-length decoders, and the command's readers that use them; codec_seeds has files for those.
add_executable(fuzz_run_lengths run_lengths.c)
target_link_libraries(fuzz_run_lengths PRIVATE test_device PkgConfig::XXHASH)
target_compile_options(fuzz_run_lengths PRIVATE -fsanitize=fuzzer)
target_link_options(fuzz_run_lengths PRIVATE -fsanitize=fuzzer)
file(GLOB readers CONFIGURE_DEPENDS ../../cli/files/*.c)
add_library(fuzzed_readers OBJECT ${readers} ../../src/codec/rle/rnl_header.c ../../src/base/error.c)
target_include_directories(fuzzed_readers PUBLIC ../../cli ../../src)
target_link_libraries(fuzzed_readers PUBLIC runnel stopwatch PkgConfig::CJSON PkgConfig::IMAGES)
target_compile_options(fuzzed_readers PUBLIC -fsanitize=fuzzer)
foreach(format coco rnl tga)
  add_executable(fuzz_${format} codec_files.c)
  target_compile_definitions(fuzz_${format} PRIVATE FORMAT=${format}_format)
  target_link_libraries(fuzz_${format} PRIVATE fuzzed_readers)
  target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer LINKER:--wrap=realloc,--wrap=free
                      LINKER:--wrap=rn_buffer_create,--wrap=rn_buffer_view,--wrap=rn_buffer_release)
endforeach()
