# Transfers and sequences, and the same chain of launches on the bare APIs.
add_library(bench_chain STATIC chain.c)
target_link_libraries(bench_chain PUBLIC stopwatch)

add_executable(runnel-bench-queues main.c)
target_link_libraries(runnel-bench-queues PRIVATE bench_chain bench_common array_files runnel)

add_executable(runnel-bench-bare-vulkan bare_vulkan.c ../workers/vulkan.c)
target_compile_options(runnel-bench-bare-vulkan PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/chain.h
                                                        -DRECORDED_LAUNCHES=CHAIN_LAUNCHES)
target_link_libraries(runnel-bench-bare-vulkan PRIVATE bench_chain bench_common PkgConfig::BARE_VULKAN)
add_dependencies(bench runnel-bench-queues runnel-bench-bare-vulkan)

if(NVCC AND NOT RUNNEL_SANITIZE)
  add_custom_command(
    OUTPUT runnel-bench-bare-cuda
    COMMAND ${NVCC} -O3 -arch=${RUNNEL_BENCH_CUDA_ARCH} -o runnel-bench-bare-cuda
            ${CMAKE_CURRENT_SOURCE_DIR}/bare_cuda.cu $<TARGET_FILE:bench_chain> $<TARGET_FILE:stopwatch>
    DEPENDS bare_cuda.cu bench_chain
    VERBATIM)
  add_custom_target(bench_bare_cuda DEPENDS runnel-bench-bare-cuda)
  add_dependencies(bench bench_bare_cuda)
endif()
