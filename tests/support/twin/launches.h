/* A case's list of launches, such as "0..40 257 12x10/4x5+100x0": words of the form
 * GLOBAL[/LOCAL][+OFFSET], in which "A..B" stands for each global width from A to B. */
#ifndef RUNNEL_TESTS_TWIN_LAUNCHES_H
#define RUNNEL_TESTS_TWIN_LAUNCHES_H

#include "support/twin/cases.h"

/* Starts as `{.rest = text}`. */
typedef struct launches {
    const char *rest;
    case_launch launch;
    size_t last_width;
    uint32_t count;
} launches;

/* Moves `launch` on. False at the end of the list. */
bool launches_next(launches *list);

void launches_print(const case_launch *launch);

#endif
