add_executable(runnel-demo demo.c)
target_link_libraries(runnel-demo PRIVATE runnel array_files stopwatch)

add_executable(runnel-queues queues.c)
target_link_libraries(runnel-queues PRIVATE runnel array_files stopwatch)

add_executable(runnel-algorithms algorithms.c)
target_link_libraries(runnel-algorithms PRIVATE runnel)

add_executable(runnel-streams streams.c)
target_link_libraries(runnel-streams PRIVATE runnel array_files)

if(NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(MPI QUIET IMPORTED_TARGET mpich)
endif()
if(MPI_FOUND)
  add_executable(runnel-mpi mpi.c)
  target_link_libraries(runnel-mpi PRIVATE runnel PkgConfig::MPI)
endif()

add_subdirectory(interop)
