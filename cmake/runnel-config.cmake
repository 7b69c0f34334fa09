# find_package(Runnel) gives runnel::runnel, runnel::static, runnel::command and runnel_add_kernels().
include("${CMAKE_CURRENT_LIST_DIR}/runnel-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/RunnelKernels.cmake")
