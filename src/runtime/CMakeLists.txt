# The runtime with its back ends: `runnel` is the shared library, and `runnel_archive` the static one.
# `runnel_static` has its internal names in reach and no prebuilt code, for tests and ../prebuilt.
file(GLOB runtime_sources CONFIGURE_DEPENDS *.c ../algo/*.c ../algo/*/*.c ../backends/*.c ../backends/*/*.c
     ../check/*.c ../codec/*/*.c)
list(FILTER runtime_sources EXCLUDE REGEX "/shelf_none\\.c$")
add_library(runnel_runtime OBJECT)
foreach(api vulkan gl opencl)
  string(TOUPPER ${api} part)
  if(RUNNEL_HAS_${part})
    target_include_directories(runnel_runtime SYSTEM PRIVATE ${RUNNEL_${part}_INCLUDES})
  else()
    file(GLOB left_out ../backends/${api}/*.c)
    list(REMOVE_ITEM runtime_sources ${left_out})
    set_property(SOURCE ../backends/left_out.c APPEND PROPERTY COMPILE_DEFINITIONS RUNNEL_WITHOUT_${part})
  endif()
endforeach()
target_sources(runnel_runtime PRIVATE ${runtime_sources})
target_link_libraries(runnel_runtime PUBLIC runnel_compiler PkgConfig::RUNNEL_ZLIB)
target_compile_definitions(runnel_runtime PRIVATE RUNNEL_VERSION="${PROJECT_VERSION}")

# The build id is part of every cache key.
add_library(runnel_static STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:runnel_runtime> shelf_none.c)
target_link_libraries(runnel_static PUBLIC runnel_compiler PkgConfig::RUNNEL_ZLIB ${CMAKE_DL_LIBS})
target_link_options(runnel_static INTERFACE LINKER:--build-id)

if(RUNNEL_HAS_PREBUILT)
  add_subdirectory(../prebuilt ../prebuilt)
else()
  add_library(runnel_shelves OBJECT shelf_none.c)
  target_link_libraries(runnel_shelves PRIVATE runnel_compiler)
endif()
set(objects $<TARGET_OBJECTS:runnel_runtime> $<TARGET_OBJECTS:runnel_shelves>)

# It is never unloaded, because threads that outlive a dlclose() still run its destructors.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(runnel SHARED ${objects})
target_link_libraries(runnel PRIVATE runnel_compiler PkgConfig::RUNNEL_ZLIB ${CMAKE_DL_LIBS})
target_link_options(runnel PRIVATE LINKER:--build-id,-Bsymbolic-functions,-z,nodelete,--version-script=${exports})
target_include_directories(runnel INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(runnel PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      VERSION ${PROJECT_VERSION} SOVERSION 0
                      LINK_DEPENDS ${exports})
add_library(runnel::runnel ALIAS runnel)

# One object in which only the public names are global, so that no other can clash with a program's.
add_custom_command(
  OUTPUT runnel.o
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o runnel.o ${objects} $<TARGET_FILE:runnel_compiler>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=rn_* $<$<NOT:$<CONFIG:Debug>>:--strip-debug>
          runnel.o
  DEPENDS runnel_runtime runnel_shelves ${objects} runnel_compiler
  COMMENT "Merging the static library's objects"
  COMMAND_EXPAND_LISTS VERBATIM)
set(link_flags ${XXHASH_LDFLAGS} ${RUNNEL_ZLIB_LDFLAGS} -lm -ldl -pthread -Wl,--build-id)
set(RUNNEL_STATIC_LINK_FLAGS ${link_flags} PARENT_SCOPE)
add_library(runnel_archive STATIC EXCLUDE_FROM_ALL runnel.o)
target_link_libraries(runnel_archive INTERFACE ${link_flags})
target_include_directories(runnel_archive INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(runnel_archive PROPERTIES OUTPUT_NAME runnel EXPORT_NAME static LINKER_LANGUAGE C
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_library(runnel::static ALIAS runnel_archive)

if(RUNNEL_HAS_VULKAN)
  add_subdirectory(../backends/vulkan vulkan)
  # CMake puts these in a program's run path until it is installed, and there it finds glslang.
  foreach(library runnel_static runnel_archive)
    target_link_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>)
    add_dependencies(${library} runnel_glslang)
  endforeach()
endif()
