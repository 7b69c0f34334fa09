# Programs that use an API themselves, and share its objects with Runnel.
pkg_check_modules(OWN_VULKAN QUIET IMPORTED_TARGET vulkan)
if(RUNNEL_HAS_VULKAN AND OWN_VULKAN_FOUND)
  add_executable(runnel-interop-vulkan vulkan.c)
  target_link_libraries(runnel-interop-vulkan PRIVATE runnel PkgConfig::OWN_VULKAN)
endif()

pkg_check_modules(OWN_GL QUIET IMPORTED_TARGET egl glesv2)
if(RUNNEL_HAS_GL AND OWN_GL_FOUND)
  add_executable(runnel-interop-gl gl.c)
  target_link_libraries(runnel-interop-gl PRIVATE runnel PkgConfig::OWN_GL)
  add_executable(runnel-interop-gl-texture gl_texture.c)
  target_link_libraries(runnel-interop-gl-texture PRIVATE runnel PkgConfig::OWN_GL)
endif()

# It is of use only with a GPU, so elsewhere it is built on request.
find_program(NVCC nvcc)
if(NVCC AND NOT RUNNEL_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    OUTPUT runnel-interop-cuda
    COMMAND ${NVCC} -I${PROJECT_SOURCE_DIR}/include -o runnel-interop-cuda
            ${CMAKE_CURRENT_SOURCE_DIR}/cuda.cu -L${PROJECT_BINARY_DIR} -lrunnel
            -Xlinker -rpath=${PROJECT_BINARY_DIR}
    DEPENDS cuda.cu runnel
    VERBATIM)
  if(EXISTS /dev/nvidiactl)
    set(by_default ALL)
  endif()
  add_custom_target(interop_cuda ${by_default} DEPENDS runnel-interop-cuda)
endif()
