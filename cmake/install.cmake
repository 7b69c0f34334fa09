# What `cmake --install` puts where, and the Debian package of the same. All but the OpenCL vendor
# file finds the rest by relative paths, so an installation can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(exported runnel runnel_archive)
if(RUNNEL_HAS_COMMAND)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(runnel_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  list(APPEND exported runnel_cli)
endif()
set_target_properties(${exported} PROPERTIES EXCLUDE_FROM_ALL OFF)
install(TARGETS ${exported} EXPORT runnel-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/runnel TYPE INCLUDE)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
if(RUNNEL_HAS_VULKAN)
  install(TARGETS runnel_glslang LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  target_link_directories(runnel_archive INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}>)
endif()

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN RUNNEL_STATIC_LINK_FLAGS " " static_link_flags)
configure_file(cmake/runnel.pc.in runnel.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/runnel.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/runnel)
write_basic_package_version_file(runnel-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT runnel-targets NAMESPACE runnel:: DESTINATION ${package_folder})
install(FILES cmake/runnel-config.cmake cmake/RunnelKernels.cmake
              ${PROJECT_BINARY_DIR}/runnel-config-version.cmake DESTINATION ${package_folder})

# The vendor file holds a full path, and `cmake --install --prefix` and CPack choose the prefix late.
if(RUNNEL_HAS_ICD)
  install(TARGETS runnel_icd LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  configure_file(cmake/install_vendor_file.cmake.in install_vendor_file.cmake @ONLY)
  install(SCRIPT ${PROJECT_BINARY_DIR}/install_vendor_file.cmake)
endif()

if(RUNNEL_HAS_MANUAL)
  set(pages ${PROJECT_SOURCE_DIR}/docs/command.md ${PROJECT_SOURCE_DIR}/docs/convert.md)
  add_custom_command(
    OUTPUT runnel.1
    COMMAND ${CMAKE_COMMAND} -DLOWDOWN=${RUNNEL_lowdown} "-DPAGES=${pages}"
            -DVERSION=${PROJECT_VERSION} -DOUTPUT=runnel.1 -P ${PROJECT_SOURCE_DIR}/cmake/manual.cmake
    DEPENDS ${pages} cmake/manual.cmake
    VERBATIM)
  add_custom_target(runnel_manual ALL DEPENDS runnel.1)
  install(FILES ${PROJECT_BINARY_DIR}/runnel.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
  set(CPACK_PACKAGE_CONTACT "The Runnel authors" CACHE STRING "The Debian package's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION
      "A C library, a command and an OpenCL driver that run a kernel on the CPU, or
on a GPU through CUDA, Vulkan, OpenGL ES or OpenCL. Parallel algorithms and
run-length and block codecs come with it.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # What dpkg-shlibdeps cannot see: `cpu` runs a compiler, the static library links to xxHash and
  # zlib, and drivers are loaded at run time.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | clang, libc6-dev, libxxhash-dev, zlib1g-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libvulkan1, ocl-icd-libopencl1 | libopencl1")
  set(control ${PROJECT_BINARY_DIR}/debian)
  file(WRITE ${control}/shlibs "librunnel 0 runnel (>= ${PROJECT_VERSION})\n")
  file(WRITE ${control}/conffiles "/etc/OpenCL/vendors/runnel.icd\n")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/shlibs)
  if(RUNNEL_HAS_ICD)
    list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/conffiles)
  endif()
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  include(CPack)
endif()
