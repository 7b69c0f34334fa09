/* Checks of the arguments of a public call. */
#ifndef RUNNEL_RUNTIME_REQUIRE_H
#define RUNNEL_RUNTIME_REQUIRE_H

#include "backends/helpers.h"
#include "base/arena.h"

#include <runnel/buffer.h>

#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return ERROR_SET(RN_ERROR_ARGUMENT, __VA_ARGS__);                                      \
    } while (0)

#define REQUIRE_GIVEN(pointer) REQUIRE(pointer, "%s: `%s` is null", __func__, #pointer)

/* For the place of a handle that a call produces. */
#define REQUIRE_AND_CLEAR(result)                                                                  \
    do {                                                                                           \
        REQUIRE_GIVEN(result);                                                                     \
        *(result) = NULL;                                                                          \
    } while (0)

#define REQUIRE_UNRESERVED(desc)                                                                   \
    REQUIRE(is_all_zero((desc)->reserved, COUNT_OF((desc)->reserved)),                             \
            "a descriptor's `reserved` field is not zero: it is uninitialised, or is for a later " \
            "version of Runnel")

static inline bool is_all_zero(const uint64_t *words, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= words[i];
    return bits == 0;
}

/* False if either is null. */
static inline bool buffers_overlap(const rn_buffer *a, const rn_buffer *b) {
    const rn_buffer_info *x = rn_buffer_describe(a), *y = rn_buffer_describe(b);
    return x && y &&
           reaches_overlap((reach){x->place, x->size_bytes}, (reach){y->place, y->size_bytes});
}

#endif
