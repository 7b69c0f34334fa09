/* The first failure of a call whose steps do nothing after one, so that it is checked only once. */
#ifndef RUNNEL_BASE_OUTCOME_H
#define RUNNEL_BASE_OUTCOME_H

#include "base/error.h"

#include <stdbool.h>

typedef struct outcome {
    rn_status status;
    const char *prefix; /* goes before the message of a requirement; may be null */
} outcome;

/* Both say whether the call is still good. */
static inline bool outcome_try(outcome *self, rn_status status) {
    if (self->status == RN_OK)
        self->status = status;
    return self->status == RN_OK;
}

bool outcome_require(outcome *self, bool condition, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
