/* Faults that other libraries have shipped. A failure at 33 elements is among the lengths of every
 * test, and huge.c has 2^31. */
#include "fixture.h"

#include <math.h>

static void a_narrow_initial_value_does_not_truncate_a_scan(void **state) {
    (void)state;
    const size_t n = 20000;
    const array x = array_random(RN_U64, n), sums = array_of(RN_U64, n);
    ASSERT_OK(RN_SCAN(x.buffer, sums.buffer, .is_exclusive = true, .initial = "(char)0"));
    for (size_t i = 0; i < n; i++)
        sums.u64[i] = i ? sums.u64[i - 1] + x.u64[i - 1] : 0;
    ASSERT_ARRAY(sums);
}

/* Every element and every fold of them ends in two set bits. Zeros and the guards do not. */
static void the_operator_never_sees_padding(void **state) {
    if (!has_compute())
        test_skip("the operator cannot report without compute");
    static const char source[] = "uint watch(uint a, uint b, global uint *faults) {\n"
                                 "    if ((a & b & 3) != 3)\n"
                                 "        atomic_inc(faults);\n"
                                 "    return max(a, b);\n"
                                 "}\n";
    EACH_LENGTH (n) {
        const array x = array_random(RN_U32, n), to = array_of(RN_U32, n + 1);
        const array faults = array_of(RN_U32, 1);
        for (size_t i = 0; i < n; i++)
            x.u32[i] |= 3;
        faults.u32[0] = 0;
        array_upload(x);
        array_upload(faults);
        const rn_input watched = RN_LET(x.buffer, "global uint *faults", faults.buffer);
        const rn_algo_desc desc = {.source = source, .op = "watch(a, b, faults)"};
        ASSERT_OK(rn_reduce(RN_FILTER(watched, "x & 4"), RN_OUTPUT(to.buffer), &desc));
        ASSERT_OK(rn_scan(watched, RN_OUTPUT(to.buffer), &desc));
        ASSERT_ARRAY(faults);
        arrays_release(state);
    }
}

static void the_sum_of_one_element_at_an_offset(void **state) {
    (void)state;
    const array x = array_random(RN_U32, 40);
    for (size_t first = 1; first < 40; first += 2) {
        rn_buffer *one = NULL;
        uint32_t sum = 0;
        ASSERT_OK(rn_buffer_slice(x.buffer, first, 1, &one));
        ASSERT_OK(RN_REDUCE(one, &sum));
        rn_buffer_release(one);
        assert_int_equal(sum, x.u32[first]);
    }
}

static array floats_of_many_sizes(size_t n) {
    const array x = array_of(RN_F32, n);
    for (size_t i = 0; i < n; i++)
        x.f32[i] = ldexpf((float)(i * 7919 % 2001) - 999.5F, (int)(i * 31 % 17) - 8);
    array_upload(x);
    return x;
}

static void float_sums_repeat_and_are_near(void **state) {
    (void)state;
    const size_t n = is_wide ? 20000003 : 300007;
    const array x = floats_of_many_sizes(n), sums = array_of(RN_F32, n);
    float first = 0;
    ASSERT_OK(RN_REDUCE(x.buffer, &first));
    ASSERT_OK(RN_SCAN(x.buffer, sums.buffer));
    array_download(sums);
    double sum = 0, scale = 0;
    for (size_t i = 0; i < n; i++) {
        sum += x.f32[i];
        scale += fabsf(x.f32[i]);
        assert_true(fabs(sums.f32[i] - sum) <= scale * 1e-6);
    }
    assert_true(fabs(first - sum) <= scale * 1e-6);
    for (int run = 0; run < 10; run++) {
        float again = 0;
        ASSERT_OK(RN_REDUCE(x.buffer, &again));
        assert_true(again == first);
        ASSERT_OK(RN_SCAN(x.buffer, sums.buffer));
        ASSERT_ARRAY(sums);
    }
}

/* Whether a tile waits or computes for itself, and in whichever order tiles run. */
static void float_scans_do_not_depend_on_timing(void **state) {
    (void)state;
    const size_t n = 100003;
    const array x = floats_of_many_sizes(n), sums = array_of(RN_F32, n);
    ASSERT_OK(RN_SCAN(x.buffer, sums.buffer));
    array_download(sums);
    const algo_tuning usual = *tuning;
    reverse_tiles();
    const rn_status status = RN_SCAN(x.buffer, sums.buffer);
    *tuning = usual;
    ASSERT_OK(status);
    ASSERT_ARRAY(sums);
}

int run_faults(void) {
    const struct CMUnitTest tests[] = {
        ALGO_TEST(a_narrow_initial_value_does_not_truncate_a_scan),
        ALGO_TEST(the_operator_never_sees_padding),
        ALGO_TEST(the_sum_of_one_element_at_an_offset),
        ALGO_TEST(float_sums_repeat_and_are_near),
        ALGO_TEST(float_scans_do_not_depend_on_timing),
    };
    return RUN_GROUP("faults of other libraries", tests);
}
