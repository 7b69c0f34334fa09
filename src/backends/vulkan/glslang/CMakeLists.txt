# glslang as a module beside librunnel.so, with one symbol visible.
pkg_check_modules(GLSLANG REQUIRED glslang spirv)
add_library(runnel_glslang MODULE module.c)
target_include_directories(runnel_glslang PRIVATE ${PROJECT_SOURCE_DIR}/src ${GLSLANG_INCLUDE_DIRS})
target_link_directories(runnel_glslang PRIVATE ${GLSLANG_LIBRARY_DIRS})
target_link_libraries(runnel_glslang PRIVATE -Wl,--start-group ${GLSLANG_LIBRARIES}
                      glslang-default-resource-limits -Wl,--end-group stdc++ m)
target_link_options(runnel_glslang PRIVATE LINKER:--exclude-libs,ALL,--gc-sections,--no-undefined)
set_target_properties(runnel_glslang PROPERTIES OUTPUT_NAME runnel-glslang
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(runnel runnel_glslang)
install(TARGETS runnel_glslang LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
