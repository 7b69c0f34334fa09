# The runtime with its back ends: `runnel` is the shared library, and `runnel_static` the same code
# with its internal names in reach, for tests.
file(GLOB runtime_sources CONFIGURE_DEPENDS *.c ../algo/*.c ../algo/*/*.c ../backends/*.c ../backends/*/*.c
     ../check/*.c ../codec/*/*.c)
add_library(runnel_runtime OBJECT ${runtime_sources})
target_link_libraries(runnel_runtime PUBLIC runnel_compiler)
target_compile_definitions(runnel_runtime PRIVATE RUNNEL_VERSION="${PROJECT_VERSION}")

# The build id is part of every cache key.
add_library(runnel_static STATIC $<TARGET_OBJECTS:runnel_runtime>)
target_link_libraries(runnel_static PUBLIC runnel_compiler ${CMAKE_DL_LIBS})
target_link_options(runnel_static INTERFACE LINKER:--build-id)

# It is never unloaded, because threads that outlive a dlclose() still run its destructors.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(runnel SHARED $<TARGET_OBJECTS:runnel_runtime>)
target_link_libraries(runnel PRIVATE runnel_compiler ${CMAKE_DL_LIBS})
target_link_options(runnel PRIVATE LINKER:--build-id,-Bsymbolic-functions,-z,nodelete,--version-script=${exports})
target_include_directories(runnel INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(runnel PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINK_DEPENDS ${exports})
add_dependencies(product runnel)

add_subdirectory(../backends/vulkan vulkan)
