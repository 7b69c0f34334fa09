/* Histograms. */
#include "sort/fixture.h"

#include <math.h>
#include <string.h>

static void bytes_are_counted(void **state) {
    const size_t counts[] = {0, 1, 33, 16384, 300001};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        uint8_t *bytes = new_memory(counts[c], 1);
        uint64_t expected[256] = {0}, stale[256];
        seeded_fill(&(seeded){c}, bytes, counts[c] / 2);
        for (size_t i = 0; i < counts[c]; i++)
            expected[bytes[i]]++;
        rn_buffer *bins = new_buffer(RN_U64, 256, memset(stale, 0xff, sizeof stale));
        ASSERT_OK(RN_HISTOGRAM(new_buffer(RN_U8, counts[c], bytes), bins));
        expect_contents(bins, expected, "counts");
        tidy_up(state);
    }
}

static void a_host_array_has_a_bin_for_each_element(void **state) {
    (void)state;
    rn_buffer *bytes = new_buffer(RN_U8, 5, (uint8_t[]){2, 0, 2, 1, 0});
    uint32_t three[3] = {0}, pointer_sized[2] = {0}, *first = three;
    ASSERT_OK(RN_HISTOGRAM(bytes, first++));
    assert_ptr_equal(first, three + 1);
    assert_memory_equal(three, ((uint32_t[]){2, 0, 0}), sizeof three);
    ASSERT_OK(RN_HISTOGRAM(bytes, three));
    assert_memory_equal(three, ((uint32_t[]){2, 1, 2}), sizeof three);
    ASSERT_OK(RN_HISTOGRAM(bytes, pointer_sized));
    assert_memory_equal(pointer_sized, three, sizeof pointer_sized);
}

static void check_chain(uint32_t bin_count) {
    enum {
        COUNT = 70001
    };
    int32_t *values = new_memory(COUNT + 1, sizeof *values);
    uint32_t *expected = new_memory(bin_count, sizeof *expected);
    seeded random = {bin_count};
    for (size_t i = 0; i < COUNT; i++) {
        const int32_t x = values[i + 1] = (int32_t)seeded_below(&random, bin_count + 20);
        if (i % 3 && x >= 10 && x - 10 < (int32_t)bin_count)
            expected[x - 10]++;
    }
    rn_buffer *shifted = new_slice(new_buffer(RN_I32, COUNT + 1, values), 1, COUNT);
    rn_buffer *bins = new_buffer(RN_U32, bin_count, expected);
    ASSERT_OK(RN_HISTOGRAM(RN_MAP(RN_FILTER(shifted, "i % 3"), "x - 10"), bins));
    expect_contents(bins, expected, "counts");
}

static void a_chain_ends_in_few_bins_or_many(void **state) {
    (void)state;
    check_chain(1000);
    check_chain(200000);
}

static void floats_fall_in_even_bins(void **state) {
    (void)state;
    const float values[] = {-1, -0.5F,       -0.0F, 0.49F,    0.99999994F,
                            1,  -1.0000001F, NAN,   INFINITY, -1e30F};
    rn_buffer *bins = new_buffer(RN_I32, 4, NULL);
    ASSERT_OK(
        RN_HISTOGRAM(new_buffer(RN_F32, COUNT_OF(values), values), bins, .low = -1, .high = 1));
    expect_contents(bins, (int32_t[]){1, 1, 2, 1}, "counts");
}

/* Each bin's first value and the one before it. */
static void check_whole_range(int64_t low, int64_t high, int64_t bin_count) {
    int64_t *values = new_memory(2 * (size_t)bin_count + 2, sizeof *values);
    uint32_t *expected = new_memory((size_t)bin_count, sizeof *expected);
    for (int64_t i = 0; i < 2 * bin_count + 2; i++) {
        values[i] = low +
                    (int64_t)(((__int128_t)(high - low) * (i / 2) + bin_count - 1) / bin_count) -
                    i % 2;
        if (values[i] >= low && values[i] < high)
            expected[(__int128_t)(values[i] - low) * bin_count / (high - low)]++;
    }
    rn_buffer *bins = new_buffer(RN_U32, (size_t)bin_count, NULL);
    ASSERT_OK(RN_HISTOGRAM(new_buffer(RN_I64, 2 * (size_t)bin_count + 2, values), bins,
                           .low = (double)low, .high = (double)high));
    expect_contents(bins, expected, "counts");
}

static void integers_fall_in_even_bins_exactly(void **state) {
    (void)state;
    check_whole_range(-7, 1000003, 777);
    check_whole_range(5, 105, 777);
    check_whole_range(1, UINT32_MAX, 1000);
    check_whole_range(-(INT64_C(1) << 60), INT64_C(7) << 58, 999);
}

static void edges_make_uneven_bins(void **state) {
    (void)state;
    const float values[] = {0, 1, 9.5F, 10, 10, 99, 100, NAN, 0.5F};
    rn_buffer *edges = new_buffer(RN_F32, 4, (float[]){1, 10, 10, 100});
    uint32_t counts[3];
    ASSERT_OK(RN_HISTOGRAM_EDGES(new_buffer(RN_F32, COUNT_OF(values), values), edges,
                                 rn_output_host(counts, RN_U32, sizeof *counts, 3)));
    assert_memory_equal(counts, ((uint32_t[]){2, 0, 3}), sizeof counts);
}

static void mistakes_are_named(void **state) {
    (void)state;
    rn_buffer *floats = new_buffer(RN_F32, 4, NULL),
              *bins = new_buffer(RN_U32, 4, (uint32_t[]){1, 2, 3, 4});
    expect_refusal(RN_HISTOGRAM(RN_MAP(rn_input_indices(device, 100000), "x * 0.5f"), bins),
                   "needs `low` and `high`");
    expect_refusal(RN_HISTOGRAM(floats, bins, .low = 2, .high = 1), "in that order");
    expect_refusal(RN_HISTOGRAM(floats, bins, .high = NAN), "finite");
    expect_refusal(RN_HISTOGRAM(bins, floats), "integers");
    expect_refusal(RN_HISTOGRAM(bins, new_buffer(RN_U16, 4, NULL)), "32 or 64 bits");
    expect_refusal(RN_HISTOGRAM(rn_input_indices(device, UINT64_C(1) << 32), bins),
                   "cannot count to");
    expect_contents(bins, (uint32_t[]){1, 2, 3, 4}, "after refusals");
}

int run_histogram_tests(void) {
    const struct CMUnitTest histograms[] = {
        TEST(bytes_are_counted),
        TEST(a_host_array_has_a_bin_for_each_element),
        TEST(a_chain_ends_in_few_bins_or_many),
        TEST(floats_fall_in_even_bins),
    };
    return cmocka_run_group_tests(histograms, NULL, NULL);
}

int run_range_tests(void) {
    const struct CMUnitTest ranges[] = {
        TEST(integers_fall_in_even_bins_exactly),
        TEST(edges_make_uneven_bins),
        TEST(mistakes_are_named),
    };
    return cmocka_run_group_tests(ranges, NULL, NULL);
}
