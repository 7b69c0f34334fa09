/* The calls whose code the library carries; docs/shipping.md lists them for users. Each list runs
 * once for each pass of runtime/shelf_record.c. General code must cover all that is promised. Exact
 * code only shortens a first call, so it is kept to the commonest, for the library's size. */
#ifndef RUNNEL_PREBUILT_LISTS_H
#define RUNNEL_PREBUILT_LISTS_H

#include "backends/helpers.h"
#include "base/arena.h"
#include "base/outcome.h"

#include <runnel/runnel.h>

enum {
    SAMPLE_BYTES = 1 << 16, /* room for the output of any call */
    MOST_SAMPLES = 1024,
};

/* One run of a list. */
typedef struct listing {
    rn_device *device;
    bool is_general;
    bool is_first; /* its code runs anywhere, and stands in for what later passes leave out */
    outcome outcome;
    uint32_t sample_count;
    rn_buffer *samples[MOST_SAMPLES];
} listing;

/* Makes the call, unless one has failed. */
#define LIST(list, call)                                                                           \
    outcome_try(&(list)->outcome, (list)->outcome.status == RN_OK ? (call) : RN_OK)

/* A buffer of zeros, until the run ends. Null after a failure. */
rn_buffer *sample_of(listing *list, rn_buffer_desc desc);
#define SAMPLE(list, ...) sample_of(list, (rn_buffer_desc){__VA_ARGS__})

void list_algorithms(listing *list);
void list_block_codec(listing *list);
void list_run_lengths(listing *list);

#endif
