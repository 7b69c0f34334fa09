# Stream kernels beside the same work written by hand in OpenCL C, and reductions in CUB.
configure_file(streams.br streams.br COPYONLY)
configure_file(by_hand.cl by_hand.cl COPYONLY)
add_executable(runnel-bench-streams cases.c main.c peer.c)
target_link_libraries(runnel-bench-streams PRIVATE bench_common runnel OpenCL::OpenCL m)
add_dependencies(bench runnel-bench-streams)

if(NVCC AND NOT RUNNEL_SANITIZE)
  add_custom_command(
    OUTPUT runnel-bench-cub-reduce
    COMMAND ${NVCC} -O3 -arch=${RUNNEL_BENCH_CUDA_ARCH} -o runnel-bench-cub-reduce
            ${CMAKE_CURRENT_SOURCE_DIR}/cub_reduce.cu
    DEPENDS cub_reduce.cu
    VERBATIM)
  add_custom_target(bench_cub_reduce DEPENDS runnel-bench-cub-reduce)
  add_dependencies(bench bench_cub_reduce)
endif()
