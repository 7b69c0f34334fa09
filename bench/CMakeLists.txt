# runnel-bench, and beside it the workers and kernels that it finds relative to itself.
find_package(OpenCL REQUIRED)
pkg_check_modules(BARE_VULKAN REQUIRED IMPORTED_TARGET vulkan)
pkg_check_modules(BARE_GL REQUIRED IMPORTED_TARGET egl glesv2)

file(GLOB kernel_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} kernels/*)
foreach(file IN LISTS kernel_files)
  configure_file(${file} ${file} COPYONLY)
endforeach()

add_library(bench_common STATIC cases.c plan.c paths.c)
target_link_libraries(bench_common PUBLIC stopwatch)
add_library(bench_serve STATIC workers/serve.c)
target_link_libraries(bench_serve PUBLIC bench_common m)

add_library(bench_data STATIC data.c)
target_include_directories(bench_data INTERFACE .)
target_link_libraries(bench_data PUBLIC bench_common m)

add_executable(runnel-bench main.c contender.c lineup.c measure.c options.c report.c)
target_link_libraries(runnel-bench PRIVATE bench_data runnel)
add_custom_target(bench DEPENDS runnel-bench runnel_icd)
add_subdirectory(rle)

function(add_worker name library)
  add_executable(bench_${name} workers/${name}.c)
  target_link_libraries(bench_${name} PRIVATE bench_serve ${library})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY workers)
  add_dependencies(runnel-bench bench_${name})
endfunction()
add_worker(runnel runnel)
add_worker(command runnel_array_files)
add_dependencies(bench_command runnel_cli)
add_worker(opencl OpenCL::OpenCL)
add_worker(vulkan PkgConfig::BARE_VULKAN)
add_worker(gl PkgConfig::BARE_GL)

add_custom_command(OUTPUT kernels/launch.spv DEPENDS kernels/launch.comp VERBATIM
                   COMMAND glslangValidator --quiet -V kernels/launch.comp -o kernels/launch.spv)
add_custom_target(bench_spirv DEPENDS kernels/launch.spv)
add_dependencies(bench bench_spirv)

# The GPU peer compiles the same .cl files. Only the target `bench` builds it.
find_program(NVCC nvcc)
set(RUNNEL_BENCH_CUDA_ARCH sm_90 CACHE STRING "What nvcc compiles the benchmark's peer for")
if(NVCC AND NOT RUNNEL_SANITIZE)
  list(FILTER kernel_files INCLUDE REGEX "\\.cl$")
  foreach(file IN LISTS kernel_files)
    get_filename_component(name ${file} NAME_WE)
    if(name MATCHES "^texture_")
      string(APPEND texture_includes "#include \"${file}\"\n")
    else()
      string(APPEND includes "#include \"${file}\"\n")
    endif()
    string(APPEND entries " X(${name})")
  endforeach()
  file(CONFIGURE OUTPUT nvcc_kernels.cuh CONTENT [[
namespace kernels {
${includes}}
#include "workers/images_as_cuda.cuh"
namespace kernels {
${texture_includes}}
#define NVCC_KERNELS(X)${entries}
]])
  add_custom_command(
    OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/workers/nvcc
    COMMAND ${NVCC} -O3 -arch=${RUNNEL_BENCH_CUDA_ARCH} -I. -I${CMAKE_CURRENT_SOURCE_DIR}
            -I${PROJECT_SOURCE_DIR}/cli -o workers/nvcc ${CMAKE_CURRENT_SOURCE_DIR}/workers/nvcc.cu
            $<TARGET_FILE:bench_serve> $<TARGET_FILE:bench_common> $<TARGET_FILE:stopwatch>
    DEPENDS workers/nvcc.cu workers/opencl_as_cuda.cuh workers/images_as_cuda.cuh ${kernel_files}
            bench_serve bench_common
    VERBATIM)
  add_custom_target(bench_nvcc DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/workers/nvcc)
  add_dependencies(bench bench_nvcc)
endif()

add_subdirectory(queues)
add_subdirectory(bc)
add_subdirectory(algo)
add_subdirectory(modes)
add_subdirectory(streams)
add_subdirectory(matmul)
