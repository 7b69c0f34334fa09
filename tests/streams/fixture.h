/* What the stream tests share: the device, the programs, and ways to launch. */
#ifndef RUNNEL_TESTS_STREAMS_FIXTURE_H
#define RUNNEL_TESTS_STREAMS_FIXTURE_H

#include "base/arena.h"
#include "support/device.h"

extern rn_device *fixture_device;

/* Each file's tests; they return how many failed. The sweeps take random shapes. */
int run_brook_tests(void);
int run_confinement_tests(void);
int run_form_tests(void);
int run_reduction_sweep(void);
int run_reduction_tests(void);
int run_refusal_tests(void);
int run_shape_sweep(void);
int run_shape_tests(void);

#define RUN_GROUP(name, tests) test_run_group(fixture_device, name, tests, COUNT_OF(tests))

/* An embedded file, or a kernel of any. The programs last until fixture_release(). */
rn_program *fixture_program(const char *file);
rn_kernel *fixture_kernel(const char *name);
void fixture_release(void);

/* Skips the test where the device lacks what the kernel needs. */
void fixture_expect_launch(rn_status status);
#define LAUNCH(name, ...) fixture_expect_launch(RN_RUN(fixture_kernel(name), __VA_ARGS__))

void fixture_expect_failure(rn_status status, rn_status expected, const char *phrase);

#endif
