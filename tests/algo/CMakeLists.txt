runnel_test_program(test_algo
                    SOURCES calls.c compact.c each.c faults.c fixture.c huge.c main.c reduce.c
                            scan.c segments.c types.c vectors.c
                    LIBRARIES test_device Threads::Threads)

set(algorithms each reduce scan compact segments vectors faults)
runnel_test_run(algo_cpu COMMAND test_algo ${algorithms} calls ENVIRONMENT RUNNEL_DEVICE=cpu)
foreach(device ${RUNNEL_TEST_DEVICES})
  runnel_test_run(algo_${device} COMMAND test_algo ${algorithms} ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()

if(NOT RUNNEL_SANITIZE)
  runnel_test_run(algo_extremes COMMAND test_algo huge types ENVIRONMENT RUNNEL_DEVICE=cpu)
  runnel_test_run(algo_without_compute COMMAND test_algo ${algorithms}
                  ENVIRONMENT RUNNEL_DEVICE=gl MESA_GLES_VERSION_OVERRIDE=3.0)
  runnel_test_run(algo_without_progress COMMAND test_algo reversed large long scan compact
                  ENVIRONMENT RUNNEL_DEVICE=vulkan)
endif()

runnel_test_run(algo_example COMMAND runnel-algorithms ENVIRONMENT RUNNEL_DEVICE=cpu)
set_tests_properties(algo_example PROPERTIES PASS_REGULAR_EXPRESSION "pi is about 3\\.14")
