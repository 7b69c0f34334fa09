/* Reduce, count, and the least and greatest element. */
#include "fixture.h"

#include <math.h>

static void sums_in_the_type_of_the_output(void **state) {
    EACH_LENGTH (n) {
        const array bytes = array_random(RN_U8, n);
        uint64_t total = 1, expected = 0;
        ASSERT_OK(RN_REDUCE(bytes.buffer, &total));
        for (size_t i = 0; i < n; i++)
            expected += bytes.u8[i];
        assert_int_equal(total, expected);
        arrays_release(state);
    }
}

static void a_chain_is_fused(void **state) {
    EACH_LENGTH (n) {
        const array x = array_random(RN_I32, n);
        const rn_input odd = RN_FILTER(RN_MAP(x.buffer, "x >> 3"), "x & 1");
        int32_t least = 0, expected = INT32_MAX;
        uint64_t count = 0, expected_count = 0;
        ASSERT_OK(RN_REDUCE(RN_MAP(odd, "x - 2"), &least, .op = RN_LEAST));
        ASSERT_OK(RN_COUNT(odd, "x > 0", &count));
        for (size_t i = 0; i < n; i++) {
            const int32_t value = x.i32[i] >> 3;
            expected = value & 1 && value - 2 < expected ? value - 2 : expected;
            expected_count += value & 1 && value > 0;
        }
        assert_int_equal(least, expected);
        assert_int_equal(count, expected_count);
        arrays_release(state);
    }
}

static void structs_are_folded_in_order(void **state) {
    EACH_LENGTH (n) {
        const array steps = array_steps(n);
        step total = {0}, expected = {3, 4, UINT32_MAX};
        ASSERT_OK(RN_REDUCE(RN_AS(steps.buffer, "step"), RN_STRUCT_OUTPUT(&total), STEP_OPTIONS,
                            .initial = "(step){3, 4, ~0u}"));
        for (size_t i = 0; i < n; i++)
            expected = step_then(expected, steps.steps[i]);
        assert_memory_equal(&total, &expected, sizeof total);
        arrays_release(state);
    }
}

static void the_first_extreme_is_found(void **state) {
    EACH_LENGTH (n) {
        const array bits = array_random(RN_U8, n), x = array_of(RN_F32, n);
        uint64_t lowest = RN_NO_INDEX, highest = RN_NO_INDEX, index = 0;
        for (size_t i = 0; i < n; i++) {
            x.f32[i] = i % 7 ? (float)(bits.u8[i] | (i < n / 2)) : NAN;
            if (i % 7 && (lowest == RN_NO_INDEX || x.f32[i] < x.f32[lowest]))
                lowest = i;
            if (highest == RN_NO_INDEX || bits.u8[i] % 100 > bits.u8[highest] % 100)
                highest = i;
        }
        array_upload(x);
        float least = -1;
        ASSERT_OK(RN_FIND_MIN(x.buffer, &least, &index));
        assert_int_equal(index, lowest);
        assert_true(least == (lowest == RN_NO_INDEX ? 0 : x.f32[lowest]));
        ASSERT_OK(
            RN_FIND_MAX(RN_MAP(bits.buffer, "(long)x"), NULL, &index, .less = "a % 100 < b % 100"));
        assert_int_equal(index, highest);
        arrays_release(state);
    }
}

int run_reduce(void) {
    const struct CMUnitTest tests[] = {
        ALGO_TEST(sums_in_the_type_of_the_output),
        ALGO_TEST(a_chain_is_fused),
        ALGO_TEST(structs_are_folded_in_order),
        ALGO_TEST(the_first_extreme_is_found),
    };
    return RUN_GROUP("reductions", tests);
}
