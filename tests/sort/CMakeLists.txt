# Each type, direction and size class is a compile, so most groups run on few devices. The groups
# `wide` and `huge` run only by name.
runnel_test_program(test_sort SOURCES comparators.c fixture.c histograms.c huge.c numbers.c searches.c
                    LIBRARIES test_device m)
runnel_test_run(sort_cpu COMMAND test_sort numbers types comparators shapes searches histograms ranges
                ENVIRONMENT RUNNEL_DEVICE=cpu)
foreach(device ${RUNNEL_TEST_DEVICES})
  runnel_test_run(sort_${device} COMMAND test_sort numbers comparators searches histograms
                  ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()

# The GPU's kernels, on a device that the sanitisers can watch.
runnel_test_run(sort_cpu_tiles COMMAND test_sort reversed numbers long comparators
                ENVIRONMENT RUNNEL_DEVICE=cpu RUNNEL_SCHEDULE=look-back)
if(gl IN_LIST RUNNEL_TEST_DEVICES)
  runnel_test_run(sort_gl_without_compute COMMAND test_sort searches
                  ENVIRONMENT RUNNEL_DEVICE=gl MESA_GLES_VERSION_OVERRIDE=3.0)
endif()
