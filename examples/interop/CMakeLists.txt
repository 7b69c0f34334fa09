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
endif()
