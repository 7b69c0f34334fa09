/* Runs a twin file's kernels on the device under test, through the public API. */
#ifndef RUNNEL_TESTS_TWIN_SUBJECT_H
#define RUNNEL_TESTS_TWIN_SUBJECT_H

#include "base/source.h"
#include "support/guarded.h"
#include "support/twin/arrays.h"

/* The caller releases the program. Null, after a message, if the file is refused. */
rn_program *subject_load(rn_device *device, const source_file *file);

/* Takes the arrays from `initial` to `actual`. False, after a message, if the launch fails or
 * writes outside a buffer. */
bool subject_run(rn_device *device, rn_kernel *kernel, const case_launch *launch, arrays *data,
                 guarded_place place);

#endif
