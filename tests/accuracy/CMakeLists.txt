add_library(test_references STATIC arguments.c format.c functions.c)
target_link_libraries(test_references PUBLIC test_device)

runnel_test_program(test_accuracy SOURCES accuracy.c LIBRARIES test_references
                    EMBED sweep.cl sweep_stream.cl)
runnel_test_program(test_mode_agreement SOURCES modes.c LIBRARIES test_references
                    EMBED sweep_stream.cl)
runnel_test_program(test_every_float SOURCES every_float.c LIBRARIES test_references
                    EMBED every_float.cl)

# The generic target is the one that does not fuse mad().
runnel_test_run(accuracy_cpu COMMAND test_accuracy ENVIRONMENT RUNNEL_DEVICE=cpu)
foreach(isa avx2 generic)
  runnel_test_run(accuracy_cpu_${isa} COMMAND test_accuracy
                  ENVIRONMENT RUNNEL_DEVICE=cpu RUNNEL_CPU_ISA=${isa})
endforeach()
runnel_test_run(accuracy_cuda COMMAND test_accuracy ENVIRONMENT RUNNEL_DEVICE=cuda)
if(gl IN_LIST RUNNEL_TEST_DEVICES)
  runnel_test_run(accuracy_gl COMMAND test_accuracy ENVIRONMENT RUNNEL_DEVICE=gl)
  runnel_test_run(accuracy_es30 COMMAND test_accuracy
                  ENVIRONMENT RUNNEL_DEVICE=gl MESA_GLES_VERSION_OVERRIDE=3.0)
  runnel_test_run(accuracy_modes COMMAND test_mode_agreement exp pow sin divide fma floor fmin hypot
                  ENVIRONMENT RUNNEL_DEVICE=gl)
endif()

runnel_test_program(test_agreement SOURCES agreement.c LIBRARIES test_device EMBED agreement.cl)
runnel_test_run(accuracy_agreement COMMAND test_agreement ENVIRONMENT RUNNEL_DEVICE=cpu)
