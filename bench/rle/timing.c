/* What the run-length benchmarks share. */
#include "timing.h"

#include "stopwatch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WARM_UPS = 2,
    REPEATS = 11,
};

static _Noreturn void stop(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(1);
}

void must(rn_status status) {
    if (status != RN_OK)
        stop(rn_error_message());
}

void *host_bytes(size_t size_bytes) {
    void *bytes = calloc(size_bytes + 1, 1);
    if (!bytes)
        stop("out of memory");
    return bytes;
}

rn_buffer *new_buffer(rn_device *device, rn_buffer_desc desc) {
    rn_buffer *buffer;
    must(rn_buffer_create(device, &desc, &buffer));
    return buffer;
}

void require_contents(rn_buffer *buffer, const void *expected, size_t size_bytes) {
    void *contents;
    must(rn_buffer_map(NULL, buffer, 0, size_bytes, RN_MAP_READ, &contents));
    if (memcmp(contents, expected, size_bytes) != 0)
        stop("the result is wrong");
    must(rn_buffer_unmap(NULL, buffer, contents));
}

double median_ms(rn_device *device, timed_work *queue_work, const void *desc) {
    rn_queue *queue = rn_device_queue(device);
    double times_ms[WARM_UPS + REPEATS];
    for (size_t i = 0; i < WARM_UPS + REPEATS; i++) {
        rn_event *start, *end;
        int64_t nanoseconds;
        must(rn_queue_record(queue, &start));
        must(queue_work(desc));
        must(rn_queue_record(queue, &end));
        must(rn_event_elapsed(start, end, &nanoseconds));
        times_ms[i] = (double)nanoseconds / 1e6;
        rn_event_release(start);
        rn_event_release(end);
    }
    return median(times_ms + WARM_UPS, REPEATS);
}
