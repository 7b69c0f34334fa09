runnel_test(vulkan_barriers SOURCES barriers.c LIBRARIES runnel_static)

if(vulkan IN_LIST RUNNEL_TEST_DEVICES)
  runnel_test_program(test_vulkan SOURCES device.c LIBRARIES test_device EMBED kernels.cl)
  runnel_test(driver_failures SOURCES failures.c LIBRARIES runnel_static)
  # The runtime looks for glslang beside the file that it is linked into.
  set_target_properties(test_driver_failures PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(test_driver_failures runnel_glslang)
  runnel_test_run(vulkan_device COMMAND test_vulkan)
  runnel_test_run(vulkan_runtime COMMAND test_runtime devices buffers programs arguments launches
                                         queues threads textures pinned sequences interop)
  runnel_test_run(vulkan_texels COMMAND test_runtime texels)
  runnel_test_run(vulkan_accuracy COMMAND test_accuracy)
  runnel_test_run(vulkan_shaders COMMAND test_conformance atomics pointers subgroups aggregates)
  set_tests_properties(vulkan_texels vulkan_accuracy PROPERTIES ENVIRONMENT RUNNEL_DEVICE=vulkan)
  set(validation RUNNEL_DEVICE=vulkan VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
                 VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
  set_tests_properties(vulkan_device vulkan_runtime vulkan_shaders PROPERTIES
                       ENVIRONMENT "${validation}" FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")

  if(TARGET runnel-interop-vulkan)
    runnel_test_run(example_interop_vulkan COMMAND runnel-interop-vulkan ENVIRONMENT ${validation})
    set_tests_properties(example_interop_vulkan PROPERTIES FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")
  endif()

  runnel_test_run(vulkan_translation
                  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/translation.sh $<TARGET_FILE:runnel_cli>
                          ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl)
endif()
