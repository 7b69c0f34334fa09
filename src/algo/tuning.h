/* The numbers that fit the algorithms to a schedule. Each device has a copy. */
#ifndef RUNNEL_ALGO_TUNING_H
#define RUNNEL_ALGO_TUNING_H

#include "algo/cache.h"

/* A group's items, and what each takes at a time: rows of one run. Each is a power of two, but for
 * a tile's rows. Wide elements and small local memory reduce them. */
typedef struct algo_shape {
    uint32_t group_items, run_bytes, rows;
} algo_shape;

typedef struct algo_tuning {
    algo_shape fold, scan, select;
    algo_shape scan_wide, select_bytes; /* for elements of more, and of less, than a word */
    algo_shape small;                   /* scans and selects of up to `small_count` elements */
    uint32_t small_count;
    uint32_t serial_count; /* a plain scatter of up to that many runs on one thread */
    uint32_t span_count,
        most_spans;      /* a span has that many elements, if that is few enough spans */
    uint32_t windows;    /* of earlier tiles that a poll reads one by one */
    uint32_t lead_bytes; /* how far ahead of its own input a tile fetches into the cache */
    uint32_t batch_rows; /* that a select stages at a time: 0 for all, or a power of two */
    uint32_t patience;   /* polls before a tile stops waiting */
    bool claims_tiles;   /* groups do not start in order */
    bool reverses_tiles; /* for tests: the order in which waiting never ends */
    bool is_always_long; /* 64-bit positions at any length */
    bool is_general;     /* as device_is_general() */
    bool is_scalar;      /* as device_is_scalar() */
} algo_tuning;

algo_tuning algo_default_tuning(algo_schedule schedule, const rn_device *device);

#endif
