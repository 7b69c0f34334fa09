runnel_test(bench_checking SOURCES checking.c LIBRARIES bench_data)

# The whole benchmark on two cases, judged by the results alone. PoCL leaks, so leaks are ignored.
runnel_test_run(bench_agrees
                COMMAND runnel-bench --device cpu,command:cpu,tuned:cpu --peers pocl --size small
                        --rounds 1 group_sum transpose
                ENVIRONMENT POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl-cache
                            ASAN_OPTIONS=detect_leaks=0)
