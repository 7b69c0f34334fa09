# Checks kernel files on a device against their plain C build.
add_library(test_twin STATIC arrays.c check.c items.c launches.c reference.c subject.c)
target_link_libraries(test_twin PUBLIC test_device ${CMAKE_DL_LIBS})
runnel_test_embed(test_twin twin_headers cases.h plain_builtins.h plain_cases.h twin.h)
