add_library(test_errands OBJECT errands.c ../support/device.c)
target_link_libraries(test_errands PUBLIC test_support Threads::Threads)
runnel_test_embed(test_errands test_files kernels.cl)

foreach(name endurance threads)
  runnel_test_program(test_load_${name} SOURCES ${name}.c LIBRARIES test_errands runnel)
endforeach()
foreach(name allocations disk)
  runnel_test_program(test_load_${name} SOURCES ${name}.c LIBRARIES test_errands runnel_static)
endforeach()
foreach(function malloc calloc reallocarray aligned_alloc strdup open_memstream mmap pthread_create)
  target_link_options(test_load_allocations PRIVATE LINKER:--wrap=${function})
endforeach()
target_link_options(test_load_disk PRIVATE LINKER:--wrap=openat,--wrap=write)

runnel_test_run(load_allocations COMMAND test_load_allocations)
runnel_test_run(load_disk COMMAND test_load_disk)
runnel_test_run(load_drivers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/drivers.sh $<TARGET_FILE:runnel_cli>
                                     ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl)
foreach(device cpu ${RUNNEL_TEST_DEVICES})
  runnel_test_run(load_threads_${device} COMMAND test_load_threads ENVIRONMENT RUNNEL_DEVICE=${device})
  if(NOT RUNNEL_SANITIZE) # ASan holds on to freed memory, and so does the C library's cache
    runnel_test_run(load_endurance_${device} COMMAND test_load_endurance
                    ENVIRONMENT RUNNEL_DEVICE=${device} GLIBC_TUNABLES=glibc.malloc.tcache_count=0)
  endif()
endforeach()
