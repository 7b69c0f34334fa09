# examples/matmul.cl beside cuBLAS, which is left out where the toolkit is absent.
add_executable(runnel-bench-matmul main.c)
target_link_libraries(runnel-bench-matmul PRIVATE bench_common runnel)
configure_file(${PROJECT_SOURCE_DIR}/examples/matmul.cl matmul.cl COPYONLY)
add_dependencies(bench runnel-bench-matmul)

if(NVCC AND NOT RUNNEL_SANITIZE)
  add_custom_command(
    OUTPUT runnel-bench-cublas
    COMMAND ${NVCC} -O3 -o runnel-bench-cublas ${CMAKE_CURRENT_SOURCE_DIR}/cublas.cu
            $<TARGET_FILE:stopwatch> -I${PROJECT_SOURCE_DIR}/cli -lcublas
    DEPENDS cublas.cu problem.h stopwatch
    VERBATIM)
  add_custom_target(bench_cublas DEPENDS runnel-bench-cublas)
  add_dependencies(bench bench_cublas)
endif()
