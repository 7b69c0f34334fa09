/* The device under test. */
#ifndef RUNNEL_TESTS_SUPPORT_DEVICE_H
#define RUNNEL_TESTS_SUPPORT_DEVICE_H

#include "support/test.h"

#include <runnel/runnel.h>

/* Opens RUNNEL_DEVICE, by default `cpu`, for the caller to release. Where the machine lacks that
 * device, the whole program ends as skipped. */
rn_device *test_open_device(void);

/* Skips the running test if `status` is from a kernel that was refused for a feature which the
 * device does not report. */
void test_skip_if_lacking(const rn_device *device, rn_status status);

/* Runs cmocka tests after a line that names the group and the device, which the table of features
 * is made from. Gives the number of failures. */
int test_run_group(const rn_device *device, const char *name, const struct CMUnitTest *tests,
                   size_t count);

#endif
