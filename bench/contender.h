/* Runnel or a peer, as a worker process that starts at its first request.
 *
 * On the CPU a worker is stopped between requests, so that its spinning threads cannot take time
 * from the next contender. */
#ifndef RUNNEL_BENCH_CONTENDER_H
#define RUNNEL_BENCH_CONTENDER_H

#include "protocol.h"

#include <sys/types.h>

typedef struct contender {
    const char *name;
    const char *worker; /* the program is workers/WORKER */
    const char *device;
    const char *opencl_driver; /* for OCL_ICD_VENDORS, or null */
    const char *cache_dir;     /* for compiled kernels; null: wherever it keeps them */
    pid_t process;             /* zero while there is none */
    int request_fd, reply_fd;
} contender;

bool device_is_cpu(const char *device);

/* The worker's reply, or NaN if it failed; the next request then starts another. */
double contender_ask(contender *self, const bench_request *request);

/* Ends the worker, if there is one. */
void contender_end(contender *self);

#endif
