/* What the tests of the manual's C fragments share. A test declares what its fragment takes for
 * granted, includes the block by its name, and checks the results. Objects last until the exit. */
#ifndef RUNNEL_TESTS_DOCS_FIXTURE_H
#define RUNNEL_TESTS_DOCS_FIXTURE_H

#include "support/device.h"

extern rn_device *tested_device;

int run_algorithm_examples(void);
int run_codec_examples(void);
int run_launch_examples(void);

/* Fragments leave out their checks of statuses, so this fails a test in which any call failed. */
#define EXAMPLE(name) cmocka_unit_test_setup_teardown(name, note_last_error, expect_no_new_error)
int note_last_error(void **state);
int expect_no_new_error(void **state);

/* One of kernels.cl, which includes the manual's. */
rn_kernel *kernel_named(const char *name);

rn_buffer *buffer_from(const rn_buffer_desc *desc);
#define BUFFER(...) buffer_from(&(rn_buffer_desc){__VA_ARGS__})

/* A buffer of these elements. */
#define LIST(scalar, T, ...)                                                                       \
    BUFFER(scalar, .element_bytes = (scalar) == RN_UNTYPED ? sizeof(T) : 0,                        \
           .extent = {sizeof((T[]){__VA_ARGS__}) / sizeof(T)}, .data = (T[]){__VA_ARGS__})

/* The buffer starts with these bytes, or these elements. */
void expect_start(const char *name, rn_buffer *buffer, const void *expected, size_t size_bytes);
#define EXPECT(buffer, T, ...)                                                                     \
    expect_start(#buffer, buffer, (T[]){__VA_ARGS__}, sizeof((T[]){__VA_ARGS__}))

#endif
