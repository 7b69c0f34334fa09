/* Timing, for the command, the demo and the benchmark. */
#ifndef RUNNEL_CLI_STOPWATCH_H
#define RUNNEL_CLI_STOPWATCH_H

#include <stddef.h>

double now_seconds(void);

/* Sorts the values. */
double median(double *values, size_t count);

#endif
