add_library(runnel_stopwatch STATIC stopwatch.c)
target_include_directories(runnel_stopwatch PUBLIC .)

# Arrays and their files, which the demo and the tests use too.
file(GLOB file_sources CONFIGURE_DEPENDS files/*.c)
add_library(runnel_array_files STATIC fail.c ${file_sources})
target_include_directories(runnel_array_files PUBLIC .)
target_link_libraries(runnel_array_files PUBLIC runnel PRIVATE runnel_stopwatch PkgConfig::IMAGES
                      PkgConfig::CJSON Threads::Threads)

add_executable(runnel_cli main.c binding.c binding_buffer.c binding_texture.c binding_variable.c
                          batch.c compile.c convert.c devices.c explain.c literal.c options.c run.c translate.c)
target_link_libraries(runnel_cli PRIVATE runnel_array_files runnel_stopwatch PkgConfig::CJSON m
                      ${CMAKE_DL_LIBS})
set_target_properties(runnel_cli PROPERTIES OUTPUT_NAME runnel EXPORT_NAME command
                                            RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(runnel::command ALIAS runnel_cli)
