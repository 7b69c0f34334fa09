/* Binary searches. */
#include "sort/fixture.h"

#include <math.h>

static void bounds_match_a_count(void **state) {
    enum {
        NEEDLES = 333
    };
    const size_t counts[] = {0, 1, 2, 33, 256, 5000};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        int32_t *sorted = new_memory(counts[c], sizeof *sorted), needles[NEEDLES];
        uint32_t lower[NEEDLES] = {0}, upper[NEEDLES] = {0};
        seeded random = {c};
        for (size_t i = 1; i < counts[c]; i++)
            sorted[i] = sorted[i - 1] + (int32_t)seeded_below(&random, 3);
        for (size_t n = 0; n < NEEDLES; n++) {
            needles[n] = (int32_t)seeded_below(&random, (uint32_t)counts[c] * 9 / 8 + 4) - 2;
            for (size_t i = 0; i < counts[c]; i++) {
                lower[n] += sorted[i] < needles[n];
                upper[n] += sorted[i] <= needles[n];
            }
        }
        rn_buffer *among = new_buffer(RN_I32, counts[c], sorted);
        rn_buffer *wanted = new_buffer(RN_I32, NEEDLES, needles),
                  *at = new_buffer(RN_U32, NEEDLES, NULL);
        ASSERT_OK(RN_LOWER_BOUND(among, wanted, at));
        expect_contents(at, lower, "lower bounds");
        ASSERT_OK(RN_UPPER_BOUND(among, wanted, at));
        expect_contents(at, upper, "upper bounds");
        tidy_up(state);
    }
}

/* Long enough to be sampled, with any cache of up to 256 MiB. */
static void a_long_sequence_is_searched_to_both_ends(void **state) {
    (void)state;
    enum {
        COUNT = (1 << 23) + 21,
        NEEDLES = COUNT / 3 + 9
    };
    rn_buffer *sorted = new_buffer(RN_I64, COUNT, NULL), *at = new_buffer(RN_U32, NEEDLES, NULL);
    uint32_t *expected = new_memory(NEEDLES, sizeof *expected);
    for (uint32_t i = 0; i < NEEDLES; i++)
        expected[i] = 3 * i < COUNT ? 3 * i : COUNT;
    ASSERT_OK(RN_TRANSFORM(rn_input_indices(device, COUNT), "(uint)x / 3", sorted));
    ASSERT_OK(RN_UPPER_BOUND(sorted, RN_MAP(rn_input_indices(device, NEEDLES), "(long)x - 1"), at));
    expect_contents(at, expected, "upper bounds");
}

static void floats_are_found_in_the_order_of_a_sort(void **state) {
    (void)state;
    rn_buffer *sorted = new_buffer(RN_F32, 6, (float[]){-NAN, INFINITY, 2, -0.0F, -1, -INFINITY});
    rn_buffer *needles = new_buffer(RN_F32, 6, (float[]){0, NAN, 1, -INFINITY, 2, -5});
    rn_buffer *found = new_buffer(RN_U8, 6, NULL);
    ASSERT_OK(RN_CONTAINS(sorted, needles, found, .is_descending = true));
    expect_contents(found, (uint8_t[]){1, 1, 0, 1, 1, 0}, "found");
}

static void needles_may_have_another_type(void **state) {
    (void)state;
    rn_buffer *spans = new_structs(8, 3, (int32_t[]){1, 4, 4, 9, 9, 20});
    rn_buffer *needles = new_buffer(RN_I32, 4, (int32_t[]){-1, 4, 10, 50});
    rn_buffer *at = new_buffer(RN_I32, 4, NULL);
    ASSERT_OK(RN_LOWER_BOUND(RN_AS(spans, "span"), needles, at, .less = "a.end <= b",
                             .source = "typedef struct { int start, end; } span;"));
    expect_contents(at, (int32_t[]){0, 1, 2, 3}, "spans");
    ASSERT_OK(
        RN_LOWER_BOUND(new_buffer(RN_U32, 3, (uint32_t[]){0, 5, UINT32_MAX}), needles, needles));
    expect_contents(needles, (int32_t[]){0, 1, 2, 2}, "signed among unsigned");
}

static void positions_have_64_bits(void **state) {
    (void)state;
    const uint64_t wanted[] = {UINT64_C(1) << 31, (UINT64_C(1) << 32) + 33, UINT64_C(1) << 33};
    const rn_input sorted = rn_input_indices(device, UINT64_C(1) << 33);
    rn_buffer *needles = new_buffer(RN_U64, 3, wanted), *at = new_buffer(RN_U64, 3, NULL);
    ASSERT_OK(RN_LOWER_BOUND(sorted, needles, at));
    expect_contents(at, wanted, "positions");
    expect_refusal(RN_LOWER_BOUND(sorted, needles, new_buffer(RN_U32, 3, NULL)), "cannot count to");
    expect_refusal(RN_LOWER_BOUND(sorted, needles, new_buffer(RN_F32, 3, NULL)), "integers");
}

int run_search_tests(void) {
    const struct CMUnitTest searches[] = {
        TEST(bounds_match_a_count),
        TEST(a_long_sequence_is_searched_to_both_ends),
        TEST(floats_are_found_in_the_order_of_a_sort),
        TEST(needles_may_have_another_type),
        TEST(positions_have_64_bits),
    };
    return cmocka_run_group_tests(searches, NULL, NULL);
}
