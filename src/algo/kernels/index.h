/* Positions that the caller gives, in an integer of any width and sign, and searches. */
#pragma once

#define RN_REQUIRE_INTEGER(x)                                                                      \
    _Static_assert((__typeof__(x))1 / 2 == 0, "indices and offsets must be integers")

/* The nearest from 0 to `last`, an rn_index. */
#define RN_CLAMP_INDEX(given, last)                                                                \
    ({                                                                                             \
        const __typeof__(given) rn_given = given;                                                  \
        RN_REQUIRE_INTEGER(rn_given);                                                              \
        rn_given < 0            ? 0                                                                \
        : sizeof(rn_given) <= 4 ? min((rn_index)rn_given, (rn_index)(last))                        \
                                : (rn_index)min((ulong)rn_given, (ulong)(last));                   \
    })

#define RN_IS_INDEX_UNDER(given, count)                                                            \
    ({                                                                                             \
        RN_REQUIRE_INTEGER(given);                                                                 \
        (given) >= 0 && (ulong)(given) < (count);                                                  \
    })

/* The first k under `count` for which `holds`, which stays true from there on; else `count`. */
#define RN_FIRST_WHERE(k, count, holds)                                                            \
    ({                                                                                             \
        rn_index rn_low = 0, rn_high = count;                                                      \
        while (rn_low < rn_high) {                                                                 \
            const rn_index k = rn_low + (rn_high - rn_low) / 2;                                    \
            const bool rn_holds = holds;                                                           \
            rn_low = rn_holds ? rn_low : k + 1;                                                    \
            rn_high = rn_holds ? k : rn_high;                                                      \
        }                                                                                          \
        rn_low;                                                                                    \
    })
