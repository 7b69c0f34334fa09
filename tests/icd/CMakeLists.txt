# The OpenCL driver, through the system's loader.
file(GLOB icd_test_sources CONFIGURE_DEPENDS *.c)
runnel_test_program(test_icd SOURCES ${icd_test_sources} LIBRARIES OpenCL Threads::Threads)
target_compile_definitions(test_icd PRIVATE CL_TARGET_OPENCL_VERSION=300
                           CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)
add_dependencies(test_icd runnel_icd)
runnel_test_run(icd COMMAND test_icd ../../librunnel-icd.so)
