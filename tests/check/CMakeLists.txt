runnel_test(check SOURCES findings.c LIBRARIES runnel EMBED kernels.cl)
runnel_test_run(check_command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command.sh $<TARGET_FILE:runnel_cli>
                                      ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl)

# The interpreter gives the suite's results, and finds nothing in it.
runnel_test_run(check_conformance
                COMMAND test_conformance aggregates atomics barriers control conversions faults floats
                        indexing initialisers matrices pointers subgroups widening
                ENVIRONMENT RUNNEL_CHECK=1)
