/* Binary search. */
#pragma once

/* Sets `found` to the first `at` from `low` up to `high` for which `is_past` holds, or to `high`.
 * The condition must never go from true to false. */
#define FIND_FIRST(T, found, low, high, is_past)                                                   \
    T found = low;                                                                                 \
    for (T limit = high; found < limit;) {                                                         \
        T at = found + (limit - found) / 2;                                                        \
        bool is_found = is_past;                                                                   \
        limit = is_found ? at : limit;                                                             \
        found = is_found ? found : at + 1;                                                         \
    }
