runnel_test(front
  SOURCES main.c harness.c cuda.c errors.c includes.c limits.c lowering.c preprocessor.c printf.c
          programs.c
  LIBRARIES runnel_compiler
  EMBED constants.cl layouts.cl)

set(self_checking intrinsics language libraries memory warps)
list(TRANSFORM self_checking REPLACE .+ cuda/\\0.cu OUTPUT_VARIABLE self_checking_files)
runnel_test_program(test_cuda_dialect SOURCES cuda_run.c LIBRARIES test_device
                    EMBED cuda/check.cuh cuda/host.cu ${self_checking_files})
foreach(device cpu ${RUNNEL_TEST_DEVICES})
  runnel_test_run(cuda_dialect_${device} COMMAND test_cuda_dialect ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()

# On request, nvcc's builds of the same files. On a GPU each exits with 0 if its checks hold.
find_program(NVCC nvcc)
if(NVCC)
  foreach(name IN LISTS self_checking)
    add_custom_command(
      OUTPUT nvcc_${name}
      COMMAND ${NVCC} -arch=sm_80 -std=c++17 --expt-relaxed-constexpr -w -o nvcc_${name}
              ${CMAKE_CURRENT_SOURCE_DIR}/cuda/${name}.cu
      DEPENDS cuda/${name}.cu cuda/check.cuh
      VERBATIM)
    list(APPEND nvcc_builds nvcc_${name})
  endforeach()
  add_custom_target(cuda_dialect_nvcc DEPENDS ${nvcc_builds})
endif()
