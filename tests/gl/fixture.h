/* What the tests of the gl device share. */
#ifndef RUNNEL_TESTS_GL_FIXTURE_H
#define RUNNEL_TESTS_GL_FIXTURE_H

#include "base/arena.h"
#include "support/test.h"

#include <runnel/runnel.h>

/* Both last from before the first test to after the last. The program is kernels.cl. */
extern rn_device *fixture_device;
extern rn_program *fixture_program;

rn_program *fixture_load(rn_device *device, const char *file_name);
rn_kernel *fixture_kernel(const char *name);
rn_kernel *fixture_mode_kernel(const char *name); /* of modes.cl */

bool fixture_has(rn_feature feature);
/* The device has the modes from this one to RN_MODE_FRAGMENT. */
rn_mode fixture_first_mode(void);

/* In the message of the last failure. */
void fixture_expect_phrase(const char *phrase);

/* The caller releases it. `data` may be null. */
rn_buffer *fixture_buffer(size_t size_bytes, const void *data);
void fixture_expect_bytes(rn_buffer *buffer, const void *expected);

/* A group's setup and teardown: between them the test has a context of its own, which is current.
 */
int fixture_make_context(void **state);
int fixture_destroy_context(void **state);

/* Each file's tests; they return how many failed. */
int run_caller_tests(void);
int run_choice_tests(void);
int run_fragment_tests(void);
int run_kernel_tests(void);
int run_placement_tests(void);
int run_shared_texture_tests(void);

#endif
