pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
runnel_test(cli SOURCES harness.c arrays.c convert.c images.c outputs.c usage.c values.c
            LIBRARIES PkgConfig::PNG PkgConfig::CJSON
            EMBED kernels.cl ../../examples/cartoon.cl ../../examples/scene.cl)
add_dependencies(test_cli runnel_cli runnel-demo)

if(RUNNEL_SANITIZE)
  set(example_flags -fsanitize=address,undefined)
endif()
runnel_test_run(readme COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/readme.sh ${PROJECT_SOURCE_DIR}/README.md
                               ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER} ${example_flags})
