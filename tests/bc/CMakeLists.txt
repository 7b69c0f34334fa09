runnel_test(dds SOURCES dds.c LIBRARIES test_device)

runnel_test(bc SOURCES main.c arguments.c decoding.c encoding.c fixture.c mipmaps.c model.c
            LIBRARIES test_device m)
foreach(device IN LISTS RUNNEL_TEST_DEVICES)
  runnel_test_run(bc_${device} COMMAND test_bc ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()
if(gl IN_LIST RUNNEL_TEST_DEVICES)
  runnel_test_run(bc_gl_es30 COMMAND test_bc every_format*
                  ENVIRONMENT RUNNEL_DEVICE=gl MESA_GLES_VERSION_OVERRIDE=3.0)
endif()
runnel_test_run(bc_avx2 COMMAND test_bc each_quality* ENVIRONMENT RUNNEL_CPU_ISA=avx2)

set(outside ${CMAKE_CURRENT_SOURCE_DIR}/outside.py $<TARGET_FILE:runnel_cli>
            ${PROJECT_SOURCE_DIR}/../shared/data)
runnel_test_run(dds_written COMMAND ${outside} Written)
runnel_test_run(dds_shared COMMAND ${outside} Shared)
