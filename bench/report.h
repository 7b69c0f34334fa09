/* Prints a table of timings, row by row as they are measured, and the summary under it. A case has
 * one row for each of Runnel's devices. */
#ifndef RUNNEL_BENCH_REPORT_H
#define RUNNEL_BENCH_REPORT_H

#include "measure.h"

/* What a device's time is compared with: each peer, the best peer, and Runnel's first device. */
enum {
    RATIO_BEST = MAX_PEERS,
    RATIO_FIRST,
    RATIO_COUNT
};

/* Of the rows that have every ratio. */
typedef struct report_means {
    size_t row_count, loss_count;
    double log_ratio_sums[RATIO_COUNT];
} report_means;

typedef struct report_table {
    const contest *contest;
    double copy_bytes_per_second;                         /* zero if unknown */
    report_means means[MAX_DEVICES], totals[MAX_DEVICES]; /* of one table, and of several */
    size_t failure_count;
} report_table;

void report_heading(const report_table *table, const char *title);

/* `moved_bytes` is zero unless the kernel streams through memory. */
void report_case(report_table *table, const char *name, const timings *times, double moved_bytes);

/* Prints the geometric means of each device's rows, and clears them. */
void report_summary(const contest *all, const char *title, report_means sums[MAX_DEVICES]);

#endif
