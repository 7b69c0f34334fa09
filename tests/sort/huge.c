/* Counts at and past 2^31 and 2^32. The sorts need 13 GiB. */
#include "sort/fixture.h"

#include <inttypes.h>

static const char *const scrambled = "(uchar)((uint)x * 0x9e3779b9u >> 24)";

static void check_sort(uint64_t count, const char *less) {
    const rn_device_info *info = rn_device_describe(device);
    if (count > info->max_buffer_bytes || 3 * count > info->memory_bytes)
        test_skip("the device has no room for %" PRIu64 " bytes", count);
    const rn_input keys = RN_MAP(rn_input_indices(device, count), scrambled);
    rn_buffer *sorted = new_buffer(RN_U8, count, NULL);
    rn_buffer *before = new_buffer(RN_U64, 256, NULL), *after = new_buffer(RN_U64, 256, NULL);
    ASSERT_OK(RN_HISTOGRAM(keys, before));
    ASSERT_OK(RN_SORT(keys, sorted, .less = less));
    ASSERT_OK(RN_HISTOGRAM(sorted, after));
    expect_contents(after, contents_of(before), "each key's count");
    rn_buffer *falls = new_buffer(RN_U64, 2, NULL);
    ASSERT_OK(RN_HISTOGRAM(
        RN_MAP(RN_ZIP(new_slice(sorted, 0, count - 1), "next", new_slice(sorted, 1, count - 1)),
               "(int)(x > next)"),
        falls));
    expect_contents(falls, (uint64_t[]){count - 1, 0}, "falls");
    tidy_up(NULL);
    rn_algo_trim(device);
}

static void a_bin_counts_past_32_bits(void **state) {
    (void)state;
    const uint64_t count = (UINT64_C(1) << 32) + 33;
    rn_buffer *bins = new_buffer(RN_U64, 2, NULL);
    ASSERT_OK(RN_HISTOGRAM(RN_MAP(rn_input_indices(device, count), "(int)(x >= 7)"), bins));
    expect_contents(bins, (uint64_t[]){7, count - 7}, "counts");
}

static void exactly_two_to_the_31_keys_are_sorted(void **state) {
    (void)state;
    check_sort(UINT64_C(1) << 31, NULL);
    check_sort(UINT64_C(1) << 31, "a < b");
}

static void more_than_two_to_the_32_keys_are_sorted(void **state) {
    (void)state;
    check_sort((UINT64_C(1) << 32) + 33, NULL);
    check_sort((UINT64_C(1) << 32) + 33, "a < b");
}

int run_huge_tests(void) {
    const struct CMUnitTest huge[] = {
        TEST(a_bin_counts_past_32_bits),
        TEST(exactly_two_to_the_31_keys_are_sorted),
        TEST(more_than_two_to_the_32_keys_are_sorted),
    };
    return cmocka_run_group_tests(huge, NULL, NULL);
}
