# Other people's programs on the OpenCL driver. They take too long for CTest: docs/opencl.md says how
# to run each.
add_custom_target(conformance
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/piglit.py --build ${PROJECT_BINARY_DIR}
  USES_TERMINAL VERBATIM)
add_dependencies(conformance runnel_icd)

add_executable(compile_kernels compile_kernels.c)
target_link_libraries(compile_kernels PRIVATE runnel_static)
# The runtime looks for glslang beside the file that it is linked into.
set_target_properties(compile_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(compile_kernels runnel_glslang)
