/* What the run-length benchmarks share. Any failure ends the program with its message. */
#ifndef RUNNEL_BENCH_RLE_TIMING_H
#define RUNNEL_BENCH_RLE_TIMING_H

#include <runnel/runnel.h>

void must(rn_status status);

/* Zeros, for free(). */
void *host_bytes(size_t size_bytes);

rn_buffer *new_buffer(rn_device *device, rn_buffer_desc desc);

void require_contents(rn_buffer *buffer, const void *expected, size_t size_bytes);

/* The median of the device's times for warm repeats of what `queue_work` queues. */
typedef rn_status timed_work(const void *desc);
double median_ms(rn_device *device, timed_work *queue_work, const void *desc);

#endif
