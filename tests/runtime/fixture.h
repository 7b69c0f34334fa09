/* What the runtime's tests share: the device, the program in kernels.cl, and short helpers. */
#ifndef RUNNEL_TESTS_RUNTIME_FIXTURE_H
#define RUNNEL_TESTS_RUNTIME_FIXTURE_H

#include "base/arena.h"
#include "support/test.h"

#include <runnel/runnel.h>

/* Open from before the first test to after the last. */
extern rn_device *fixture_device;

/* Each file's tests; they return how many failed. */
int run_argument_tests(void);
int run_buffer_tests(void);
int run_cache_tests(void);
int run_device_tests(void);
int run_interop_tests(void);
int run_launch_tests(void);
int run_pinned_tests(void);
int run_program_tests(void);
int run_queue_tests(void);
int run_sequence_tests(void);
int run_shape_tests(void);
int run_texel_tests(void);
int run_texture_tests(void);
int run_thread_tests(void);
int run_uncached_tests(void);

/* An embedded file as a program, for the caller to release. `define` may be null. */
rn_program *fixture_program(rn_device *device, const char *file, const char *define);

rn_kernel *fixture_find(rn_program *program, const char *name);

/* A kernel of kernels.cl on the fixture's device. */
rn_kernel *fixture_kernel(const char *name);

/* These two are released when the group's tests end. */
rn_buffer *fixture_buffer(rn_buffer_desc desc);
rn_buffer *fixture_view(rn_buffer *buffer, size_t offset_bytes, rn_buffer_desc desc);

/* A buffer of ints, as above; `values` may be null. */
rn_buffer *fixture_ints(size_t count, const int32_t *values);

void fixture_expect_bytes(rn_buffer *buffer, const void *expected);
void fixture_expect_every_int(rn_buffer *buffer, int32_t expected);

/* Sets an environment variable, and returns what fixture_restore() needs to undo that. */
char *fixture_set(const char *variable, const char *value);
void fixture_restore(const char *variable, char *old);

/* rn_device_open() while a variable is set. */
rn_status fixture_open_with(const char *variable, const char *value, const char *name,
                            rn_device **device);

/* Skips the running test on any other device. */
void fixture_require_cpu(void);

bool fixture_has(rn_feature feature);

/* Runs `body` in a child of fork(), which must not use cmocka. The child fails if it hangs. */
int fixture_fork(bool (*body)(void));
void fixture_expect_success(int child);

void fixture_expect_failure(rn_status status, rn_status expected, const char *phrase,
                            const char *call);

/* The call must fail with that status, and a message that holds the phrase. */
#define ASSERT_FAILS(expected, phrase, ...)                                                        \
    fixture_expect_failure(__VA_ARGS__, expected, phrase, #__VA_ARGS__)
#define ASSERT_REFUSED(phrase, ...) ASSERT_FAILS(RN_ERROR_ARGUMENT, phrase, __VA_ARGS__)

#endif
