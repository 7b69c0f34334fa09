/* Threads that help callers through numbered chunks of work. The caller always takes part and can
 * finish alone, so callers never wait for each other, and a thread that cannot start, or is gone
 * after fork(), costs only time. */
#ifndef RUNNEL_BACKENDS_CPU_POOL_H
#define RUNNEL_BACKENDS_CPU_POOL_H

#include "backends/helpers.h"

enum {
    POOL_MAX_THREADS = 256
};

typedef struct pool pool;

typedef struct pool_work {
    void (*run)(const void *context, uint32_t chunk, unsigned char *scratch);
    const void *context;
    uint32_t chunk_count;
    uint32_t thread_count; /* at most this many take part, the caller included */
    size_t scratch_bytes;
} pool_work;

/* What the caller did itself, without its waits. */
typedef struct pool_effort {
    uint32_t chunk_count;
    uint64_t time_ns;
} pool_effort;

/* The CPUs that the calling thread may run on, at most POOL_MAX_THREADS. */
uint32_t pool_count_cpus(void);

/* `thread_count` includes the caller. Threads start when they are first needed. Null if memory is
 * exhausted. */
pool *pool_create(uint32_t thread_count);
void pool_destroy(pool *threads);

/* The calling thread's own memory, aligned to 128 bytes and kept between calls; null if memory is
 * exhausted. */
unsigned char *pool_scratch(size_t size_bytes);

/* Runs every chunk once, the caller's with `scratch`. Each thread starts on the same share every
 * time, and then takes from the ends of the others'. */
pool_effort pool_run(pool *threads, const pool_work *work, unsigned char *scratch);

uint64_t pool_now_ns(void);

#endif
