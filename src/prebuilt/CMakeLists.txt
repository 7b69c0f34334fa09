# The CPU code that the library carries. The library without it records the lists' shelves, and a
# cache keeps the C compiler out of that where an edit left the generated code as it was.
add_executable(runnel_prebuild EXCLUDE_FROM_ALL algo.c bc.c main.c rle.c)
target_link_libraries(runnel_prebuild PRIVATE runnel_static)

set(settings --unset=RUNNEL_MODE --unset=RUNNEL_SCHEDULE RUNNEL_CC=${CMAKE_C_COMPILER}
             RUNNEL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
foreach(list algo bc rle)
  set(shelf ${CMAKE_CURRENT_BINARY_DIR}/${list}.shelf)
  add_custom_command(
    OUTPUT ${shelf}
    COMMAND ${CMAKE_COMMAND} -E env ${settings} $<TARGET_FILE:runnel_prebuild> ${list} ${shelf}
    DEPENDS runnel_prebuild
    COMMENT "Prebuilding the CPU code for ${list}"
    VERBATIM)
  list(APPEND shelves ${shelf})
endforeach()

add_library(runnel_shelves OBJECT shelves.c ${shelves})
target_link_libraries(runnel_shelves PRIVATE runnel_compiler)
target_include_directories(runnel_shelves PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Link-time optimisation would run the assembler elsewhere.
target_compile_options(runnel_shelves PRIVATE -fno-lto)
set_source_files_properties(shelves.c PROPERTIES OBJECT_DEPENDS "${shelves}")
