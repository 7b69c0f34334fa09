runnel_test_program(test_streams
                    SOURCES brook.c confinement.c fixture.c forms.c main.c reductions.c refusals.c
                            sample.c shapes.c
                    LIBRARIES test_device Threads::Threads
                    EMBED kernels.cl habits.br)
foreach(device cpu ${RUNNEL_TEST_DEVICES})
  runnel_test_run(streams_${device} COMMAND test_streams ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()
runnel_test_run(streams_general COMMAND test_streams shapes reductions
                ENVIRONMENT RUNNEL_DEVICE=cpu RUNNEL_UNSPECIALISED=1)

if(gl IN_LIST RUNNEL_TEST_DEVICES)
  runnel_test_run(streams_fragment COMMAND test_streams
                  ENVIRONMENT RUNNEL_DEVICE=gl RUNNEL_MODE=fragment)
  runnel_test_run(streams_es30 COMMAND test_streams
                  ENVIRONMENT RUNNEL_DEVICE=gl MESA_GLES_VERSION_OVERRIDE=3.0)
endif()

runnel_test_run(example_streams COMMAND runnel_cli translate
                ${PROJECT_SOURCE_DIR}/examples/streams.cl --to c)
