/* Runnel or a peer, as a worker process that starts at its first request.
 *
 * On the CPU a worker is stopped between requests, so that its spinning threads cannot take time
 * from the next contender. */
#ifndef RUNNEL_BENCH_CONTENDER_H
#define RUNNEL_BENCH_CONTENDER_H

#include "protocol.h"

#include <limits.h>
#include <sys/types.h>

typedef struct contender {
    char name[32];      /* for Runnel, its device's */
    const char *worker; /* the program is workers/WORKER */
    char model[256];    /* of the device; empty: the driver's only one */
    bool is_gpu;
    char opencl_driver[PATH_MAX]; /* for OCL_ICD_VENDORS, unless empty */
    const char *cache_dir;        /* for compiled kernels; null: wherever it keeps them */
    pid_t process;                /* zero while there is none */
    int request_fd, reply_fd;
} contender;

/* The worker's reply; NaN if it failed, or infinity if it is unable. The next request then starts
 * another. */
double contender_ask(contender *self, const bench_request *request);

/* Ends the worker, if there is one, and returns its status as waitpid() gives it. */
int contender_end(contender *self);

#endif
