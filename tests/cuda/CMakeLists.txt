file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} programs/*.cu)
runnel_test_program(test_cuda_programs SOURCES main.c programs.c trial.c LIBRARIES test_device
                    EMBED ${programs} programs/files.cuh)
foreach(device cpu ${RUNNEL_TEST_DEVICES})
  runnel_test_run(cuda_programs_${device} COMMAND test_cuda_programs
                  ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()

# nvcc's builds of the same files. They are of use only with a GPU, so elsewhere they are built
# on request.
find_program(NVCC nvcc)
if(NVCC)
  foreach(file IN LISTS programs)
    get_filename_component(name ${file} NAME_WE)
    add_custom_command(
      OUTPUT nvcc/${name}
      COMMAND ${CMAKE_COMMAND} -E make_directory nvcc
      COMMAND ${NVCC} -O2 -arch=sm_75 -o nvcc/${name} ${CMAKE_CURRENT_SOURCE_DIR}/${file}
      DEPENDS ${file} programs/files.cuh
      VERBATIM)
    list(APPEND builds nvcc/${name})
  endforeach()
  add_custom_target(cuda_nvcc DEPENDS ${builds})
  if(EXISTS /dev/nvidiactl)
    add_dependencies(test_cuda_programs cuda_nvcc)
  endif()
endif()

if(TARGET interop_cuda AND EXISTS /dev/nvidiactl)
  runnel_test_run(example_interop_cuda COMMAND ${PROJECT_BINARY_DIR}/examples/interop/runnel-interop-cuda)
endif()
