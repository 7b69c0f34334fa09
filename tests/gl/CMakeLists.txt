pkg_check_modules(GLES REQUIRED IMPORTED_TARGET egl glesv2)
runnel_test_program(test_gl SOURCES caller.c choice.c context.c fragments.c kernels.c main.c
                                    placement.c shared_textures.c
                    LIBRARIES test_device PkgConfig::GLES m
                    EMBED kernels.cl modes.cl shared_textures.cl)

if(gl IN_LIST RUNNEL_TEST_DEVICES)
  runnel_test_run(gl COMMAND test_gl ENVIRONMENT RUNNEL_DEVICE=gl)
  runnel_test_run(gl_es30 COMMAND test_gl
                  ENVIRONMENT RUNNEL_DEVICE=gl MESA_GLES_VERSION_OVERRIDE=3.0)
  if(TARGET runnel-interop-gl)
    foreach(mode compute fragment)
      runnel_test_run(example_interop_gl_${mode} COMMAND runnel-interop-gl ENVIRONMENT RUNNEL_MODE=${mode})
    endforeach()
    runnel_test_run(example_interop_gl_texture COMMAND runnel-interop-gl-texture)
  endif()
  # Makes Mesa a plain ES 3.1 driver, which has no `precise`.
  set(plain RUNNEL_DEVICE=gl MESA_GLES_VERSION_OVERRIDE=3.1
            MESA_EXTENSION_OVERRIDE=-GL_ARB_gpu_shader5)
  runnel_test_run(gl_without_precise COMMAND test_conformance floats ENVIRONMENT ${plain})
endif()
