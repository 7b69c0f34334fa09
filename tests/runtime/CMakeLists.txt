runnel_test_program(test_runtime
                    SOURCES arguments.c buffers.c cache.c devices.c fixture.c interop.c launches.c programs.c
                            pinned.c queues.c sequences.c texel_model.c texels.c textures.c threads.c
                            uncached.c
                    LIBRARIES test_device Threads::Threads ${CMAKE_DL_LIBS}
                    EMBED kernels.cl textures.cl)
foreach(device cpu ${RUNNEL_TEST_DEVICES})
  runnel_test_run(runtime_${device}
                  COMMAND test_runtime devices buffers programs arguments launches queues threads
                          textures texels interop pinned sequences
                  ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()
# Every device runs the same sampling code, so the slow compilers stop at 2D.
foreach(device cpu cuda)
  runnel_test_run(texture_shapes_${device} COMMAND test_runtime shapes
                  ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()
foreach(isa avx512 avx2)
  runnel_test_run(runtime_uncached_${isa} COMMAND test_runtime uncached
                  ENVIRONMENT RUNNEL_DEVICE=cpu RUNNEL_CPU_ISA=${isa} RUNNEL_CPU_THREADS=2)
endforeach()
runnel_test_run(runtime_cache COMMAND test_runtime cache ENVIRONMENT RUNNEL_DEVICE=cpu)

runnel_test(runtime_schedules SOURCES schedules.c LIBRARIES runnel_static)
runnel_test(runtime_nvrtc SOURCES nvrtc.c LIBRARIES runnel_static EMBED kernels.cl textures.cl)

runnel_test_run(example_queues COMMAND runnel-queues 3 4 ENVIRONMENT RUNNEL_DEVICE=cpu)
set_tests_properties(example_queues PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
