/* How the benchmark talks to its workers, one process for each contender.
 *
 * A worker reads requests from standard input and answers each with one double on REPLY_FD. The
 * data travels in a pool of shared memory, POOL_FD, which has AREA_COUNT equal areas. A worker that
 * fails says why on standard error and exits, with EXIT_UNABLE if the case is past its device's
 * features or limits. */
#ifndef RUNNEL_BENCH_PROTOCOL_H
#define RUNNEL_BENCH_PROTOCOL_H

#include "cases.h"

#include <string.h>

enum {
    REPLY_FD = 100,
    POOL_FD = 101,
    EXIT_UNABLE = 3,
};

typedef enum pool_area {
    AREA_INITIAL,   /* what every buffer holds at first */
    AREA_REFERENCE, /* the outputs of the first contender to run */
    AREA_RESULT,    /* the outputs of a later one */
    AREA_COUNT,
} pool_area;

typedef enum request_kind {
    REQUEST_LOAD, /* make the case's buffers, launch once, and put the outputs in `area` */
    REQUEST_TIME, /* reply with the seconds a launch takes; infinity if the local size is refused */
} request_kind;

typedef struct bench_request {
    request_kind kind;
    pool_area area;
    bench_size size;
    size_t case_index;
    size_t local_size[2]; /* zero: the contender chooses */
} bench_request;

/* Before a device's name: Runnel through its OpenCL driver, through its command, or with tuning. */
#define THROUGH_DRIVER "cl:"
#define THROUGH_COMMAND "command:"
#define WITH_TUNING "tuned:"

/* Null if the name has no such prefix. */
static inline const char *device_after(const char *prefix, const char *name) {
    return name && strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

#endif
