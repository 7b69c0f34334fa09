cmake_minimum_required(VERSION 3.21)
project(runnel LANGUAGES C)
# As arguments of project(), these would become the CMAKE_PROJECT_VERSION of a parent without one.
set(PROJECT_VERSION 0.1.0)
set(PROJECT_DESCRIPTION "One data-parallel kernel source for GPUs and the CPU's vector units")

option(RUNNEL_INSTALL "Have `cmake --install` install Runnel" ${PROJECT_IS_TOP_LEVEL})
option(RUNNEL_WERROR "Treat warnings as errors" OFF)
option(RUNNEL_SANITIZE "Build with ASan and UBSan, and validate the IR after every pass" OFF)
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
  endif()
  set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g") # assertions stay on
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
  add_compile_options($<$<CONFIG:>:-O2>) # a parent that chooses nothing still gets a fast library
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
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

include(cmake/parts.cmake)
include(cmake/RunnelKernels.cmake)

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
if(RUNNEL_HAS_COMMAND)
  add_subdirectory(cli)
endif()
if(RUNNEL_HAS_ICD)
  add_subdirectory(src/icd)
endif()
if(RUNNEL_INSTALL)
  include(cmake/install.cmake)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

add_custom_target(product) # what plain `make` builds and `make install` installs
foreach(target runnel runnel_archive runnel_cli runnel_icd runnel_manual)
  if(TARGET ${target})
    add_dependencies(product ${target})
  endif()
endforeach()

if(RUNNEL_HAS_COMMAND)
  add_library(stopwatch ALIAS runnel_stopwatch)
  add_library(array_files ALIAS runnel_array_files)
  add_subdirectory(examples)
endif()
if(RUNNEL_HAS_TESTS)
  enable_testing()
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  if(RUNNEL_HAS_EVERY_API)
    add_subdirectory(bench)
  else()
    message(STATUS "Runnel leaves out the benchmarks and the tests of single APIs, as it lacks an API")
  endif()
  add_subdirectory(tests)
endif()
