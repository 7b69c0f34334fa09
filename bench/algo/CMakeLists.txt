# runnel-bench-algo, and the peers that it loads from beside itself. Only the target `bench` builds
# the peers, which need the CUDA toolkit's copy of Thrust and CUB.
add_executable(runnel-bench-algo arrays.c cases.c main.c)
target_include_directories(runnel-bench-algo PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(runnel-bench-algo PRIVATE runnel stopwatch m ${CMAKE_DL_LIBS})
set_target_properties(runnel-bench-algo PROPERTIES BUILD_RPATH $ORIGIN)
add_dependencies(bench runnel-bench-algo)

function(add_peer name source)
  add_custom_command(
    OUTPUT libpeer_${name}.so
    COMMAND ${ARGV2} -O3 -std=c++17 -shared -o libpeer_${name}.so
            ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${peer_options}
    DEPENDS ${source} peer.h peer_table.hpp peer_cub_sorts.cuh peer_key_sorts.hpp
            peer_thrust_sorts.hpp
    VERBATIM)
  add_custom_target(peer_${name} DEPENDS libpeer_${name}.so)
  add_dependencies(bench peer_${name})
endfunction()

if(NVCC AND NOT RUNNEL_SANITIZE)
  set(peer_options -arch=${RUNNEL_BENCH_CUDA_ARCH} -Xcompiler=-fPIC)
  add_peer(cub peer_cub.cu ${NVCC})

  get_filename_component(toolkit ${NVCC} REALPATH)
  get_filename_component(toolkit ${toolkit}/../.. ABSOLUTE)
  set(for_cpu -march=native -fPIC -fvisibility=hidden -I${toolkit}/include/cccl -I${toolkit}/include)
  set(peer_options ${for_cpu} -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB -ltbb)
  add_peer(tbb peer_thrust.cpp c++)
  set(peer_options ${for_cpu} -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP -fopenmp)
  add_peer(omp peer_thrust.cpp c++)
endif()

set(peer_options -fPIC -fvisibility=hidden -lhwy_contrib -lhwy)
add_peer(vqsort peer_vqsort.cpp c++)
