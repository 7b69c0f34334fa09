cmake_minimum_required(VERSION 3.20)
project(runnel VERSION 0.1.0 LANGUAGES C)

option(RUNNEL_TESTS "Build the tests and the benchmark" ON)
option(RUNNEL_WERROR "Treat warnings as errors" OFF)
option(RUNNEL_SANITIZE "Build with ASan and UBSan, and validate the IR after every pass" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g") # assertions stay on
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON) # the build folder can be moved
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion -Wsign-conversion -Wshadow -Wstrict-prototypes
                    -Wmissing-prototypes -Wcast-qual -Wvla -Wformat=2 -Wundef -ffp-contract=off)
if(RUNNEL_WERROR)
  add_compile_options(-Werror)
endif()
if(RUNNEL_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(RUNNEL_VALIDATE_IR)
endif()

include(GNUInstallDirs)
add_custom_target(product) # what plain `make` builds and `make install` installs

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src
     src/builtins/*.cl src/builtins/*.h src/builtins/fits/*.h src/emit/preludes/*.h
     src/backends/gl/*.glsl src/front/cuda/*.cuh src/algo/*/*.cl src/algo/kernels/*.h
     src/algo/sort/kernels/*
     src/codec/*/kernels/*)
list(JOIN embedded "|" embedded_names)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/src/)
add_custom_command(
  OUTPUT embedded_files.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src -DFILES=${embedded_names}
          -DSYMBOL=embedded_files -DOUTPUT=embedded_files.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded} cmake/embed.cmake
  VERBATIM)

# The compiler stands alone: it needs no runtime and no device.
file(GLOB compiler_sources CONFIGURE_DEPENDS
     src/base/*.c src/ir/*.c src/front/*.c src/passes/*.c src/passes/*/*.c
     src/emit/*.c src/compiler/*.c)
add_library(runnel_compiler STATIC ${compiler_sources} embedded_files.c)
target_include_directories(runnel_compiler PUBLIC include src)
target_link_libraries(runnel_compiler PUBLIC PkgConfig::XXHASH Threads::Threads m)

add_subdirectory(src/runtime)
add_subdirectory(cli)
include(cmake/RunnelKernels.cmake)
add_subdirectory(examples)

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/runnel.pc.in runnel.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/runnel.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY include/runnel TYPE INCLUDE)
install(TARGETS runnel LIBRARY)
add_subdirectory(src/icd)

if(RUNNEL_TESTS)
  enable_testing()
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
