/* Small things that the runtime and the back ends share. */
#ifndef RUNNEL_BACKENDS_HELPERS_H
#define RUNNEL_BACKENDS_HELPERS_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

/* Returns the status of a call that failed. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const rn_status tried = (call);                                                            \
        if (tried != RN_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

#define OUT_OF_HOST_MEMORY() ERROR_SET(RN_ERROR_MEMORY, "out of host memory")

static inline uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t greatest(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t divide_up(uint64_t value, uint64_t divisor) {
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
    return divide_up(value, multiple) * multiple;
}

static inline double clock_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* A range of a device's addresses. */
typedef struct reach {
    uint64_t address, size_bytes;
} reach;

static inline bool reaches_overlap(reach a, reach b) {
    return greatest(a.address, b.address) <
           least(a.address + a.size_bytes, b.address + b.size_bytes);
}

/* Changes when a file is replaced or rewritten. It has no padding. */
typedef struct file_identity {
    uint64_t inode, size_bytes, seconds, nanoseconds;
} file_identity;

/* All zero if there is no such file. */
file_identity file_identify(const char *path);

/* Both are false unless every byte was moved. Reading starts at `offset_bytes`. */
bool file_read_all(int file, size_t offset_bytes, void *bytes, size_t size_bytes);
bool file_write_all(int file, const void *bytes, size_t size_bytes);

/* An environment variable; null if it is unset or empty, or the process is privileged. */
const char *setting_text(const char *name);

/* Leaves `value` as it is if the variable is not set. */
rn_status setting_number(const char *name, uint64_t lowest, uint64_t highest, uint64_t *value);

/* False unless all of `text` is a decimal number of at most 18 digits. */
bool number_parse(const char *text, uint64_t *value);

#endif
