/* Select, partition and unique. */
#include "fixture.h"

static void select_bytes_of_every_density(void **state) {
    static const uint32_t limits[] = {0, 2, 128, 256};
    EACH_LENGTH (n) {
        const array x = array_random(RN_U8, n);
        for (size_t k = 0; k < sizeof limits / sizeof *limits; k++) {
            const array kept = array_of(RN_U8, n);
            uint64_t count = 0, expected = 0;
            ASSERT_OK(RN_SELECT(RN_LET(x.buffer, "uint limit", limits[k]), "x < limit", kept.buffer,
                                .count = RN_OUTPUT(&count)));
            for (size_t i = 0; i < n; i++)
                if (x.u8[i] < limits[k])
                    kept.u8[expected++] = x.u8[i];
            ASSERT_ARRAY(kept);
            assert_int_equal(count, expected);
        }
        arrays_release(state);
    }
}

static void select_structs_in_place(void **state) {
    EACH_LENGTH (n) {
        const array x = array_steps(n);
        ASSERT_OK(
            RN_SELECT(RN_AS(x.buffer, "step"), "x.shift & 4", x.buffer, .source = step_source));
        for (size_t i = 0, count = 0; i < n; i++)
            if (x.steps[i].shift & 4)
                x.steps[count++] = x.steps[i];
        ASSERT_ARRAY(x);
        arrays_release(state);
    }
}

static void an_output_needs_room_only_for_what_is_kept(void **state) {
    (void)state;
    const array x = array_of(RN_U8, 60000), exact = array_of(RN_U8, 600);
    const array small = array_of(RN_U8, 599);
    for (size_t i = 0; i < 60000; i++)
        x.u8[i] = (uint8_t)(i % 100);
    array_upload(x);
    const rn_input ones = RN_LET(x.buffer, "uint limit", 1);
    uint64_t count = 0;
    ASSERT_OK(RN_SELECT(ones, "x < limit", exact.buffer, .count = RN_OUTPUT(&count)));
    for (size_t i = 0; i < 600; i++)
        exact.u8[i] = 0;
    ASSERT_ARRAY(exact);
    assert_refused(RN_SELECT(ones, "x < limit", small.buffer, .count = RN_OUTPUT(&count)),
                   RN_ERROR_ARGUMENT, "room for 599 elements, but needs 600");
    array_download(small);
    ASSERT_ARRAY(small); /* its guards */
}

static void partition_keeps_both_orders(void **state) {
    EACH_LENGTH (n) {
        const array x = array_random(RN_I16, n), both = array_of(RN_I16, n);
        const array low = array_of(RN_I16, n), high = array_of(RN_I16, n);
        uint64_t count = 0, low_count = 0, high_count = 0;
        ASSERT_OK(RN_PARTITION(x.buffer, "x < 9000", low.buffer, high.buffer,
                               .count = RN_OUTPUT(&count)));
        ASSERT_OK(RN_PARTITION(x.buffer, "x < 9000", both.buffer, NULL));
        for (size_t i = 0; i < n; i++)
            *(x.i16[i] < 9000 ? &low.i16[low_count++] : &high.i16[high_count++]) = x.i16[i];
        for (size_t i = 0; i < n; i++)
            both.i16[i] = *(i < low_count ? &low.i16[i] : &high.i16[i - low_count]);
        assert_int_equal(count, low_count);
        ASSERT_ARRAY(low);
        ASSERT_ARRAY(high);
        ASSERT_ARRAY(both);
        arrays_release(state);
    }
}

static void unique_keeps_the_first_of_each_run(void **state) {
    EACH_LENGTH (n) {
        const array keys = array_keys(n), firsts = array_of(RN_U32, n);
        uint64_t count = 0, expected = 0;
        ASSERT_OK(RN_UNIQUE(RN_MAP(keys.buffer, "(uint)i * 4 + x"), firsts.buffer,
                            .equal = "a % 4 == b % 4", .count = RN_OUTPUT(&count)));
        for (size_t i = 0; i < n; i++)
            if (i == 0 || keys.u32[i] != keys.u32[i - 1])
                firsts.u32[expected++] = (uint32_t)i * 4 + keys.u32[i];
        ASSERT_ARRAY(firsts);
        assert_int_equal(count, expected);
        arrays_release(state);
    }
}

int run_compact(void) {
    const struct CMUnitTest tests[] = {
        ALGO_TEST(select_bytes_of_every_density),
        ALGO_TEST(select_structs_in_place),
        ALGO_TEST(an_output_needs_room_only_for_what_is_kept),
        ALGO_TEST(partition_keeps_both_orders),
        ALGO_TEST(unique_keeps_the_first_of_each_run),
    };
    return RUN_GROUP("compaction", tests);
}
