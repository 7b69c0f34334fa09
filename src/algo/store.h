/* The state behind cache.h, one for each device. */
#ifndef RUNNEL_ALGO_STORE_H
#define RUNNEL_ALGO_STORE_H

#include "algo/tuning.h"
#include "runtime/attachment.h"

#include <pthread.h>

enum {
    STORE_BUCKETS = 256,
    STORE_IDLE_BLOCKS = 32,
};

typedef struct stored_program {
    algo_key key;
    rn_program *program;
    struct stored_program *next;
} stored_program;

typedef struct idle_block {
    rn_buffer *buffer;
    const rn_queue *queue; /* that used it last; only compared, as it may have ended */
    rn_event *last_use;    /* null if that is the default queue, which then alone may have it */
} idle_block;

typedef struct algo_store {
    device_attachment attachment;
    rn_device *device;
    algo_schedule schedule;
    algo_tuning tuning;
    stored_program *_Atomic programs[STORE_BUCKETS]; /* lists that only grow */
    pthread_mutex_t lock;                            /* guards the rest */
    idle_block idle[STORE_IDLE_BLOCKS];              /* the oldest first */
    uint32_t idle_count;
} algo_store;

/* Null when the host's memory is exhausted. */
algo_store *algo_store_of(rn_device *device);

void algo_store_free_idle(algo_store *store);

#endif
