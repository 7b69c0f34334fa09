pkg_check_modules(IMAGES REQUIRED IMPORTED_TARGET GLOBAL libpng libjpeg)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)

add_library(stopwatch STATIC stopwatch.c)
target_include_directories(stopwatch PUBLIC .)

# Arrays and their files, which the demo and the tests use too.
file(GLOB file_sources CONFIGURE_DEPENDS files/*.c)
add_library(array_files STATIC fail.c ${file_sources})
target_include_directories(array_files PUBLIC .)
target_link_libraries(array_files PUBLIC runnel PRIVATE stopwatch PkgConfig::IMAGES PkgConfig::CJSON
                                                        Threads::Threads)

add_executable(runnel_cli main.c binding.c binding_buffer.c binding_texture.c binding_variable.c
                          batch.c compile.c convert.c devices.c explain.c literal.c options.c run.c translate.c)
target_link_libraries(runnel_cli PRIVATE array_files stopwatch PkgConfig::CJSON m)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(runnel_cli PROPERTIES OUTPUT_NAME runnel INSTALL_RPATH "$ORIGIN/${bin_to_lib}"
                                            RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(runnel::command ALIAS runnel_cli)
add_dependencies(product runnel_cli)
install(TARGETS runnel_cli)
