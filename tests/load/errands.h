/* Short uses of each part of the library, from nothing to a checked result. They use no cmocka, so
 * any thread or child process may run them. */
#ifndef RUNNEL_TESTS_LOAD_ERRANDS_H
#define RUNNEL_TESTS_LOAD_ERRANDS_H

#include "support/device.h"

typedef enum errand {
    ERRAND_KERNEL,
    ERRAND_STREAMS,
    ERRAND_TEXTURE,
    ERRAND_SEQUENCE,
    ERRAND_COPIES,
    ERRAND_SELECT,
    ERRAND_SORT,
    ERRAND_RUNS,
    ERRAND_BLOCKS,
    ERRAND_COUNT,
} errand;

/* kernels.cl, for the caller to release. */
rn_status errand_load_program(rn_device *device, rn_program **program);

/* Works on a queue of its own, and releases all that it made. With a null program it loads one.
 * Gives the first status that is not RN_OK, or RN_ERROR_CHECK for a wrong result. */
rn_status errand_run(errand which, rn_device *device, rn_program *program);

/* The same on a `cpu` device that it opens and releases, as a new process would. */
rn_status errand_run_afresh(errand which);

#endif
