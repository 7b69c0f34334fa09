/* The buffers of one launch on the host: what they start as, and what they should become. */
#ifndef RUNNEL_TESTS_TWIN_ARRAYS_H
#define RUNNEL_TESTS_TWIN_ARRAYS_H

#include "support/twin/cases.h"

typedef struct array_origin {
    const case_note *note; /* null unless PUT() wrote the element */
    size_t item;
} array_origin;

typedef struct array {
    const case_argument *argument;
    size_t size_bytes;
    bool may_flush; /* the device, subnormal floats: none is given, and any may come out as either
                       zero */
    /* Null for an argument without memory of its own. */
    unsigned char *initial, *expected, *actual;
    array_origin *origins;
} array;

typedef struct arrays {
    array items[CASE_MAX_ARGUMENTS];
    size_t count;
} arrays;

/* Also points the plain C kernel at `expected`, which starts as a copy of `initial`. */
void arrays_create(arrays *list, const case_argument *arguments, uint64_t seed, bool may_flush);
void arrays_free(arrays *list);

void arrays_note(arrays *list, const void *address, array_origin origin);

/* Prints how `actual` differs from `expected`, if it does. */
bool arrays_match(arrays *list);

#endif
