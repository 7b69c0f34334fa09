/* What a device keeps for the library's own kernels: their programs, and scratch memory. All of it
 * ends with the device, and any function may be called from several threads at once. */
#ifndef RUNNEL_ALGO_CACHE_H
#define RUNNEL_ALGO_CACHE_H

#include <runnel/runnel.h>

/* How algorithms divide their work on a device. It follows from the device's features, unless
 * RUNNEL_SCHEDULE names one when the device is first used. */
typedef enum algo_schedule {
    ALGO_CHUNKS,    /* a thread walks a long range */
    ALGO_TILES,     /* a group takes a tile, and learns of other tiles only in a later launch */
    ALGO_LOOK_BACK, /* tiles, with subgroups and 64-bit atomics */
    ALGO_GATHERS,   /* stream kernels alone */
} algo_schedule;

algo_schedule algo_schedule_of(rn_device *device);

/* A hash of all that decides a program. */
typedef struct algo_key {
    uint64_t words[2];
} algo_key;

algo_key algo_key_add(algo_key key, const void *bytes, size_t size_bytes);

/* Null unless it was added. The device owns the programs that these three give. */
rn_program *algo_program_find(rn_device *device, algo_key key);

/* The source's includes also find the files that the build embeds, by their path under src/. */
rn_status algo_program_add(rn_device *device, algo_key key, const rn_source *source,
                           rn_program **program);

/* A kernel of an embedded file, such as "codec/runs.cl", with defines as in rn_source. */
rn_status algo_kernel(rn_device *device, const char *file, const char *const *defines,
                      size_t define_count, const char *name, rn_kernel **kernel);

/* An untyped buffer of at least this size, with any contents, for commands on `queue` alone. */
rn_status algo_scratch_take(rn_device *device, rn_queue *queue, uint64_t size_bytes,
                            rn_buffer **scratch);

/* Ends the loan once those commands are queued; they need not have run. Ignores null. */
void algo_scratch_give(rn_queue *queue, rn_buffer *scratch);

#endif
