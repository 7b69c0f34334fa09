pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
runnel_test(cli SOURCES harness.c arrays.c convert.c images.c outputs.c usage.c values.c
            LIBRARIES PkgConfig::PNG PkgConfig::CJSON
            EMBED kernels.cl ../../examples/cartoon.cl ../../examples/scene.cl)
add_dependencies(test_cli runnel_cli runnel-demo)
