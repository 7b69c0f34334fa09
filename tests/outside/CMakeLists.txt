# Other people's programs on the OpenCL driver. They take too long for CTest: docs/opencl.md says how
# to run each.
add_custom_target(conformance
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/piglit.py --build ${PROJECT_BINARY_DIR}
  USES_TERMINAL VERBATIM)
add_dependencies(conformance runnel_icd)

add_executable(compile_kernels compile_kernels.c)
target_link_libraries(compile_kernels PRIVATE runnel_static)
