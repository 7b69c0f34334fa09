/* Lengths at and past 2^31 and 2^32. Only the wide run stores that many elements. */
#include "fixture.h"

#define TWO_TO(power) (UINT64_C(1) << (power))

static void counts_and_positions_have_64_bits(void **state) {
    (void)state;
    const uint64_t lengths[] = {TWO_TO(31), TWO_TO(32) + 33};
    for (size_t k = 0; k < (is_wide ? 2U : 1U); k++) {
        const uint64_t n = lengths[k];
        const rn_input all = RN_LET(rn_input_indices(device, n), "ulong n", n);
        uint64_t count = 0, index = 0, last[3] = {0};
        ASSERT_OK(RN_COUNT(all, "x < n", &count));
        assert_int_equal(count, n);
        ASSERT_OK(RN_FIND_MAX(all, NULL, &index));
        assert_int_equal(index, n - 1);
        ASSERT_OK(RN_SELECT(all, "x + 3 >= n", rn_output_host(last, RN_U64, sizeof *last, 3)));
        assert_memory_equal(last, ((uint64_t[]){n - 3, n - 2, n - 1}), sizeof last);
    }
}

static void buffers_of_that_many_bytes(void **state) {
    (void)state;
    const rn_device_info *info = rn_device_describe(device);
    for (uint64_t n = TWO_TO(31); n <= TWO_TO(32) + 33; n += TWO_TO(31) + 33) {
        if (n > info->max_buffer_bytes || 4 * n > info->memory_bytes)
            test_skip("the device has no room for buffers of more than 4 GiB");
        rn_buffer *x = NULL, *y = NULL;
        ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){RN_U8, .extent = {n}}, &x));
        ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){RN_U8, .extent = {n}}, &y));
        ASSERT_OK(RN_FILL(x, 3));
        ASSERT_OK(RN_SCAN(x, x));
        assert_none(RN_INPUT(x), "x != (uchar)(3 * i + 3)");
        uint64_t count = 0;
        ASSERT_OK(RN_SELECT(x, "i != 5", y, .count = RN_OUTPUT(&count)));
        assert_int_equal(count, n - 1);
        assert_none(RN_LET(y, "ulong n", count), "i < n && x != (uchar)(3 * (i + (i >= 5)) + 3)");
        rn_buffer_release(x);
        rn_buffer_release(y);
    }
}

int run_huge(void) {
    const struct CMUnitTest tests[] = {
        ALGO_TEST(counts_and_positions_have_64_bits),
        ALGO_TEST(buffers_of_that_many_bytes),
    };
    return test_run_group(device, "huge inputs", tests, is_wide ? 2 : 1);
}
