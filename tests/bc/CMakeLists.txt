runnel_test(dds SOURCES dds.c LIBRARIES test_device)

runnel_test(bc SOURCES main.c arguments.c decoding.c encoding.c fixture.c mipmaps.c model.c
            LIBRARIES test_device m)
foreach(device IN LISTS RUNNEL_TEST_DEVICES)
  runnel_test_run(bc_${device} COMMAND test_bc ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()
