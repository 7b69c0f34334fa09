# The manual's examples. What they call is under the sanitisers and the emulator in other tests.
if(RUNNEL_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
file(GLOB readme ${PROJECT_SOURCE_DIR}/README.md)
set(blocks ${CMAKE_CURRENT_BINARY_DIR}/blocks)
add_custom_command(
  OUTPUT ${blocks}.stamp
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/blocks.py --write ${blocks}
  COMMAND ${CMAKE_COMMAND} -E touch ${blocks}.stamp
  DEPENDS blocks.py ${readme} ${pages}
  VERBATIM)

set(fragments algorithms.c codecs.c launches.c)
set_source_files_properties(${fragments} PROPERTIES OBJECT_DEPENDS ${blocks}.stamp)
runnel_test_program(test_docs SOURCES fixture.c ${fragments} LIBRARIES test_device)
target_include_directories(test_docs PRIVATE ${blocks})
target_compile_definitions(test_docs PRIVATE BLOCKS_FOLDER="${blocks}"
                                             KERNELS_FILE="${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl")
runnel_add_kernels(test_docs files/blur.cl)
list(REMOVE_ITEM RUNNEL_TEST_DEVICES opencl) # PoCL takes as long to compile them as the others together
foreach(device cpu ${RUNNEL_TEST_DEVICES})
  runnel_test_run(docs_${device} COMMAND test_docs ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()

add_executable(edges_reference edges_reference.c)

set(settings RUNNEL_BUILD=${PROJECT_BINARY_DIR} PYTHONDONTWRITEBYTECODE=1)
set(scripts claims commands)
if(RUNNEL_INSTALL)
  list(APPEND scripts projects)
endif()
foreach(script IN LISTS scripts)
  runnel_test_run(docs_${script} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py ENVIRONMENT ${settings})
endforeach()
