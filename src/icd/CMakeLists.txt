# The OpenCL driver. It sees only the public headers, and finds librunnel in its own folder.
file(GLOB icd_sources CONFIGURE_DEPENDS *.c)
add_library(runnel_icd MODULE ${icd_sources})
set_target_properties(runnel_icd PROPERTIES OUTPUT_NAME runnel-icd
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH "$ORIGIN")
# The headers' newest version gives every entry of the dispatch table its type.
target_compile_definitions(runnel_icd PRIVATE CL_TARGET_OPENCL_VERSION=300
                           CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS
                           CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_include_directories(runnel_icd SYSTEM PRIVATE ${RUNNEL_ICD_INCLUDES})
target_link_libraries(runnel_icd PRIVATE runnel PkgConfig::XXHASH Threads::Threads)
# Without -Bsymbolic, the driver's calls to the names that it exports would go to the loader.
target_link_options(runnel_icd PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
