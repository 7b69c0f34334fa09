# The run-length benchmarks. docs/performance/rle.md says how to run them and their peers.
foreach(name images runs)
  add_executable(bench_${name} ${name}.c timing.c)
  target_link_libraries(bench_${name} PRIVATE runnel stopwatch)
  add_dependencies(bench bench_${name})
endforeach()
