# find_package(Runnel) gives runnel::runnel, runnel::static, runnel::command and runnel_add_kernels().
# The targets find the prefix from their file's path, which may lead through /lib, a link to /usr/lib.
get_filename_component(_runnel_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${_runnel_folder}/runnel-targets.cmake")
unset(_runnel_folder)
include("${CMAKE_CURRENT_LIST_DIR}/RunnelKernels.cmake")
