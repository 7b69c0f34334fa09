# sample.rnl is of version 1, and every release must open it: never write it again.
pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET libtiff-4)
runnel_test_program(test_rle
                    SOURCES fixture.c huge.c masks.c packets.c rnl.c rnl_model.c runs.c tiff.c
                    LIBRARIES test_device PkgConfig::TIFF
                    EMBED sample.rnl)
target_compile_definitions(test_rle PRIVATE SHARED_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
foreach(device cpu ${RUNNEL_TEST_DEVICES})
  runnel_test_run(rle_${device} COMMAND test_rle ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()
if(gl IN_LIST RUNNEL_TEST_DEVICES)
  runnel_test_run(rle_gl_es30 COMMAND test_rle
                  ENVIRONMENT RUNNEL_DEVICE=gl MESA_GLES_VERSION_OVERRIDE=3.0)
endif()

# Debian has no pycocotools, so that test takes the first Python on the path, which may.
set(outside ${CMAKE_CURRENT_SOURCE_DIR}/outside.py $<TARGET_FILE:runnel_cli>
            ${PROJECT_SOURCE_DIR}/../shared/data)
runnel_test_run(rle_files COMMAND /usr/bin/python3 ${outside} Files)
runnel_test_run(rle_shared COMMAND /usr/bin/python3 ${outside} Shared)
runnel_test_run(rle_pycocotools COMMAND python3 ${outside} Pycocotools)
