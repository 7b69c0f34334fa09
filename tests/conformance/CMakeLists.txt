file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} kernels/*.cl)
runnel_test_program(test_conformance SOURCES host.c main.c LIBRARIES test_twin
                    EMBED host.cl ${kernels})

foreach(device cpu ${RUNNEL_TEST_DEVICES})
  runnel_test_run(conformance_${device} COMMAND test_conformance ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()
foreach(isa avx512 avx2 generic)
  runnel_test_run(conformance_cpu_${isa} COMMAND test_conformance
                  ENVIRONMENT RUNNEL_DEVICE=cpu RUNNEL_CPU_ISA=${isa})
endforeach()
runnel_test_run(conformance_cpu_windows
                COMMAND test_conformance ${CMAKE_CURRENT_SOURCE_DIR}/cpu/windows.cl
                ENVIRONMENT RUNNEL_DEVICE=cpu)
runnel_test_run(conformance_cpu_clang
                COMMAND test_conformance faults control conversions:*float indexing:*uchar
                ENVIRONMENT RUNNEL_DEVICE=cpu RUNNEL_CC=clang)
foreach(device cpu cuda)
  runnel_test_run(conformance_${device}_unspecialised
                  COMMAND test_conformance faults barriers indexing pointers subgroups streams
                  ENVIRONMENT RUNNEL_DEVICE=${device} RUNNEL_UNSPECIALISED=1)
endforeach()

# Small launches are seldom widened on a GPU, unless that is forced.
foreach(device ${RUNNEL_TEST_DEVICES})
  runnel_test_run(conformance_${device}_widened
                  COMMAND test_conformance aggregates atomics barriers control indexing products
                          widening
                  ENVIRONMENT RUNNEL_DEVICE=${device} RUNNEL_LANES=16)
endforeach()

foreach(lanes 1 64)
  runnel_test_run(conformance_cpu_${lanes}_lanes COMMAND test_conformance barriers control widening
                  ENVIRONMENT RUNNEL_DEVICE=cpu RUNNEL_LANES=${lanes})
endforeach()

list(TRANSFORM kernels PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
runnel_test_run(conformance_nvrtc
                COMMAND test_runtime_nvrtc -I${PROJECT_SOURCE_DIR}/tests/support/twin ${kernels}
                        ${CMAKE_CURRENT_SOURCE_DIR}/host.cl)
