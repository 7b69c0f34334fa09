/* Scans. */
#include "fixture.h"

static void inclusive_in_place(void **state) {
    EACH_LENGTH (n) {
        const array x = array_random(RN_U32, n);
        ASSERT_OK(RN_SCAN(x.buffer, x.buffer));
        for (size_t i = 1; i < n; i++)
            x.u32[i] += x.u32[i - 1];
        ASSERT_ARRAY(x);
        arrays_release(state);
    }
}

static void exclusive_of_unaligned_bytes(void **state) {
    EACH_LENGTH (n) {
        const array x = array_blank(RN_U8, 1, n, 3), sums = array_blank(RN_U32, 4, n, 1);
        uint32_t total = 0, sum = 5;
        for (size_t i = 0; i < n; i++) {
            x.u8[i] = (uint8_t)(i * i >> 3);
            sums.u32[i] = sum;
            sum += x.u8[i];
        }
        array_upload(x);
        ASSERT_OK(RN_SCAN(x.buffer, sums.buffer, .is_exclusive = true, .initial = "5",
                          .total = RN_OUTPUT(&total)));
        ASSERT_ARRAY(sums);
        assert_int_equal(total, sum);
        arrays_release(state);
    }
}

static void structs_in_order(void **state) {
    EACH_LENGTH (n) {
        const array steps = array_steps(n), through = array_steps(n);
        ASSERT_OK(RN_SCAN(RN_AS(steps.buffer, "step"), through.buffer, STEP_OPTIONS));
        for (size_t i = 0; i < n; i++)
            through.steps[i] = i ? step_then(through.steps[i - 1], steps.steps[i]) : steps.steps[0];
        ASSERT_ARRAY(through);
        arrays_release(state);
    }
}

static void of_what_passes_a_filter(void **state) {
    EACH_LENGTH (n) {
        const array x = array_random(RN_U32, n), sums = array_of(RN_U32, n);
        uint64_t count = 0, kept = 0;
        ASSERT_OK(RN_SCAN(RN_MAP(RN_FILTER(x.buffer, "x % 3"), "x >> 1"), sums.buffer, .op = RN_XOR,
                          .count = RN_OUTPUT(&count)));
        uint32_t sum = 0;
        for (size_t i = 0; i < n; i++)
            if (x.u32[i] % 3)
                sums.u32[kept++] = sum ^= x.u32[i] >> 1;
        ASSERT_ARRAY(sums);
        assert_int_equal(count, kept);
        arrays_release(state);
    }
}

int run_scan(void) {
    const struct CMUnitTest tests[] = {
        ALGO_TEST(inclusive_in_place),
        ALGO_TEST(exclusive_of_unaligned_bytes),
        ALGO_TEST(structs_in_order),
        ALGO_TEST(of_what_passes_a_filter),
    };
    return RUN_GROUP("scans", tests);
}
