# What every test may use. It needs neither the compiler nor the runtime.
add_library(test_support STATIC seeded.c test.c)
target_include_directories(test_support PUBLIC .. ${PROJECT_SOURCE_DIR}/include
                                               ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA m)

# The device under test, and guarded buffers.
add_library(test_device STATIC device.c guarded.c)
target_link_libraries(test_device PUBLIC test_support runnel)
add_subdirectory(twin)
