/* Launches that outgrow the caches of two CPU threads, whose stores then go past them. */
#include "runtime/fixture.h"

#include <stdlib.h>

enum {
    ITEMS = (12 << 20) + 37,
    BIAS = 5,
};

/* Whole registers go past the caches only from aligned addresses. */
static void outputs_at_any_address_are_whole(void **state) {
    (void)state;
    fixture_require_cpu();
    int32_t *whole = test_zeroed(ITEMS, sizeof *whole);
    for (int32_t i = 0; i < ITEMS; i++)
        whole[i] = i;
    rn_buffer *wholes = fixture_ints(ITEMS, whole), *highs = fixture_ints(ITEMS, NULL);
    rn_buffer *room = fixture_ints(ITEMS + 4, NULL);
    for (int32_t skew = 0; skew <= 4; skew++) {
        rn_buffer *lows = fixture_view(room, (size_t)skew * sizeof *whole,
                                       (rn_buffer_desc){RN_I32, .extent = {ITEMS}});
        ASSERT_OK(RN_RUN(fixture_kernel("split"), wholes, BIAS + skew, lows, highs));
        for (int32_t i = 0; i < ITEMS; i++)
            whole[i] = (i & 255) + BIAS + skew;
        fixture_expect_bytes(lows, whole);
    }
    for (int32_t i = 0; i < ITEMS; i++)
        whole[i] = i >> 8;
    fixture_expect_bytes(highs, whole);
    free(whole);
}

int run_uncached_tests(void) {
    const struct CMUnitTest uncached[] = {
        cmocka_unit_test(outputs_at_any_address_are_whole),
    };
    return cmocka_run_group_tests(uncached, NULL, NULL);
}
