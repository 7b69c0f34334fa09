# Runnel as its users get it. A sanitised library is none to ship.
if(RUNNEL_SANITIZE)
  return()
endif()
runnel_test_run(install_headers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/headers.sh)
runnel_test_run(install_subproject COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/subproject.sh)
if(RUNNEL_HAS_EVERY_API AND RUNNEL_INSTALL)
  runnel_test_run(install_deb COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/deb.sh ${PROJECT_BINARY_DIR})
endif()

# Also built here, for the warnings and the linter.
add_library(test_install_user OBJECT user/main.c)
target_link_libraries(test_install_user PRIVATE runnel)
runnel_add_kernels(test_install_user ${PROJECT_SOURCE_DIR}/examples/brighten.cl)
