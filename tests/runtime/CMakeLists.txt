runnel_test_program(test_runtime
                    SOURCES arguments.c buffers.c cache.c devices.c fixture.c launches.c programs.c
                            queues.c texel_model.c texels.c textures.c threads.c
                    LIBRARIES test_device Threads::Threads ${CMAKE_DL_LIBS}
                    EMBED kernels.cl textures.cl)
set(on_any_device devices buffers programs arguments launches queues threads textures)
runnel_test_run(runtime_cpu COMMAND test_runtime ${on_any_device} ENVIRONMENT RUNNEL_DEVICE=cpu)
runnel_test_run(runtime_cache COMMAND test_runtime cache ENVIRONMENT RUNNEL_DEVICE=cpu)
runnel_test_run(runtime_cuda COMMAND test_runtime ${on_any_device} ENVIRONMENT RUNNEL_DEVICE=cuda)
runnel_test_run(texels_cpu COMMAND test_runtime texels ENVIRONMENT RUNNEL_DEVICE=cpu)
runnel_test_run(texels_cuda COMMAND test_runtime texels ENVIRONMENT RUNNEL_DEVICE=cuda)

runnel_test(runtime_schedules SOURCES schedules.c LIBRARIES runnel_static)
runnel_test(runtime_nvrtc SOURCES nvrtc.c LIBRARIES runnel_static EMBED kernels.cl textures.cl)

find_program(RUNNEL_CXX NAMES c++ clang++)
if(RUNNEL_CXX)
  runnel_test_run(headers_as_cxx
                  COMMAND ${RUNNEL_CXX} -xc++ -fsyntax-only -pedantic -Wall -Wextra -Werror
                          -I${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/runnel/runnel.h)
else()
  message(STATUS "There is no C++ compiler, so the headers are not tested as C++")
endif()
