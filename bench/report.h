/* Prints a table of timings, row by row as they are measured, and the summary under it. */
#ifndef RUNNEL_BENCH_REPORT_H
#define RUNNEL_BENCH_REPORT_H

#include "measure.h"

typedef struct report_table {
    const contest *contest;
    double copy_bytes_per_second; /* zero if unknown */
    /* Of the rows so far in which nobody failed. */
    size_t row_count, loss_count;
    double log_ratio_sums[MAX_CONTENDERS]; /* for each peer, then for the best in each row */
    size_t failure_count;
} report_table;

void report_heading(const report_table *table, const char *title);

/* `moved_bytes` is zero unless the kernel streams through memory. */
void report_row(report_table *table, const char *name, const timings *times, double moved_bytes);

/* Prints the geometric means of the rows since the last summary. */
void report_summary(report_table *table);

#endif
