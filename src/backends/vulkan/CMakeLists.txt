# glslang as a module beside librunnel.so, with one symbol visible.
pkg_check_modules(GLSLANG REQUIRED glslang spirv)
add_library(runnel_glslang MODULE glslang/module.c)
target_include_directories(runnel_glslang PRIVATE ${PROJECT_SOURCE_DIR}/src ${GLSLANG_INCLUDE_DIRS})
target_link_directories(runnel_glslang PRIVATE ${GLSLANG_LIBRARY_DIRS})
target_link_libraries(runnel_glslang PRIVATE -Wl,--start-group ${GLSLANG_LIBRARIES}
                      glslang-default-resource-limits -Wl,--end-group -l:libstdc++.so.6 m)
target_link_options(runnel_glslang PRIVATE LINKER:--exclude-libs,ALL,--gc-sections)
set_target_properties(runnel_glslang PROPERTIES OUTPUT_NAME runnel-glslang
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(runnel runnel_glslang)

foreach(name copy matrix_probe)
  add_custom_command(
    OUTPUT vulkan_${name}_spirv.h
    COMMAND ${RUNNEL_glslangValidator} --quiet --target-env vulkan1.2 --vn ${name}_spirv
            -o vulkan_${name}_spirv.h ${CMAKE_CURRENT_SOURCE_DIR}/${name}.comp
    DEPENDS ${name}.comp
    VERBATIM)
  list(APPEND headers vulkan_${name}_spirv.h)
endforeach()
add_custom_target(vulkan_shaders DEPENDS ${headers})
add_dependencies(runnel_runtime vulkan_shaders)
target_include_directories(runnel_runtime SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
