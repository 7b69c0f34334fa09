/* Positions that the caller gives, in an integer of any width and sign. */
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
