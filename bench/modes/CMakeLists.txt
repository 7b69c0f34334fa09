# Stream kernels as compute shaders, as fragment shaders, and in the mode that Runnel chooses.
configure_file(kernels.cl kernels.cl COPYONLY)
add_executable(runnel-bench-modes main.c operands.c)
target_include_directories(runnel-bench-modes PRIVATE ..)
target_link_libraries(runnel-bench-modes PRIVATE bench_common array_files runnel)
add_dependencies(bench runnel-bench-modes)
