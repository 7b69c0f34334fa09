/* The algorithms that docs/shipping.md lists need no C compiler. */
#include "ahead/fixture.h"

#include <math.h>
#include <string.h>

enum {
    LEAST = -9,
    MOST = 30
};

static const size_t lengths[] = FIXTURE_LENGTHS;

typedef struct sample {
    rn_scalar type;
    size_t count;
    const double *numbers;
    rn_buffer *from, *to;
    double *expected;
} sample;

static sample sample_of(rn_scalar type, size_t count) {
    const bool is_unsigned = type == RN_U8 || type == RN_U16 || type == RN_U32 || type == RN_U64;
    const double *numbers = fixture_random(count, is_unsigned ? 0 : LEAST, MOST);
    return (sample){type,
                    count,
                    numbers,
                    fixture_array(type, numbers, count),
                    fixture_array(type, NULL, count),
                    fixture_numbers(count)};
}

static void for_each_sample(void (*check)(sample s)) {
    static const rn_scalar types[] = {RN_I32, RN_U32, RN_I64, RN_U64, RN_F32, RN_F64};
    for (size_t i = 0; i < COUNT_OF(types) * COUNT_OF(lengths); i++, fixture_clear())
        check(sample_of(types[i / COUNT_OF(lengths)], lengths[i % COUNT_OF(lengths)]));
}

static void check_fills(sample s) {
    ASSERT_OK(RN_IOTA(s.to, 5, 2));
    for (size_t i = 0; i < s.count; i++)
        s.expected[i] = 5 + 2 * (double)i;
    fixture_expect(s.to, s.expected, s.count);
    ASSERT_OK(RN_FILL(s.to, 7));
    for (size_t i = 0; i < s.count; i++)
        s.expected[i] = 7;
    fixture_expect(s.to, s.expected, s.count);
}

static void check_folds(sample s) {
    static const char *const ops[] = {RN_SUM, RN_LEAST, RN_GREATEST};
    double folds[] = {0, INFINITY, -INFINITY};
    for (size_t i = 0; i < s.count; i++) {
        s.expected[i + 1] = folds[0] += s.numbers[i];
        folds[1] = fmin(folds[1], s.numbers[i]);
        folds[2] = fmax(folds[2], s.numbers[i]);
    }
    rn_buffer *one = fixture_array(s.type, NULL, 1);
    for (size_t k = 0; k < (s.count ? COUNT_OF(ops) : 1); k++) {
        ASSERT_OK(RN_REDUCE(s.from, one, .op = ops[k]));
        fixture_expect(one, &folds[k], 1);
    }
    ASSERT_OK(RN_SCAN(s.from, s.to));
    fixture_expect(s.to, s.expected + 1, s.count);
    ASSERT_OK(RN_SCAN(s.from, s.from, .is_exclusive = true));
    fixture_expect(s.from, s.expected, s.count);
}

static void check_selects(sample s) {
    const double *flags = fixture_random(s.count, 0, 2);
    const rn_input flagged = RN_ZIP(s.from, "flag", fixture_array(RN_U8, flags, s.count));
    uint64_t expected_count = 0, count = 0;
    double sum = 0;
    for (size_t i = 0; i < s.count; i++)
        if (flags[i] != 0)
            sum += s.expected[expected_count++] = s.numbers[i];
    ASSERT_OK(RN_SELECT(flagged, "flag", s.to, .count = RN_OUTPUT(&count)));
    assert_int_equal(count, expected_count);
    fixture_expect(s.to, s.expected, count);

    rn_vector *kept = NULL;
    rn_buffer *one = fixture_array(s.type, NULL, 1);
    ASSERT_OK(rn_vector_create(device, &(rn_buffer_desc){.scalar = s.type}, &kept));
    ASSERT_OK(RN_SELECT(flagged, "flag", kept));
    ASSERT_OK(RN_REDUCE(kept, one));
    fixture_expect(one, &sum, 1);
    rn_vector_release(kept);
}

static void check_sorts(sample s) {
    double *order = fixture_numbers(s.count), *reversed = fixture_numbers(s.count);
    size_t next = 0;
    for (int key = LEAST; key <= MOST; key++)
        for (size_t i = 0; i < s.count; i++)
            if (s.numbers[i] == key) {
                s.expected[next] = reversed[s.count - 1 - next] = key;
                order[next++] = (double)i;
            }
    ASSERT_OK(RN_SORT(s.from, s.to, .is_descending = true));
    fixture_expect(s.to, reversed, s.count);
    ASSERT_OK(RN_SORT(s.to, s.to));
    fixture_expect(s.to, s.expected, s.count);

    rn_buffer *positions = fixture_array(RN_U32, NULL, s.count);
    ASSERT_OK(RN_IOTA(positions, 0, 1));
    ASSERT_OK(RN_SORT_PAIRS(s.from, positions, s.from, positions));
    fixture_expect(s.from, s.expected, s.count);
    fixture_expect(positions, order, s.count);
}

static void arrays_are_filled(void **state) {
    (void)state;
    for_each_sample(check_fills);
}

static void arrays_are_reduced_and_scanned(void **state) {
    (void)state;
    for_each_sample(check_folds);
}

static void flags_select(void **state) {
    (void)state;
    for_each_sample(check_selects);
}

static void keys_and_pairs_are_sorted(void **state) {
    (void)state;
    for_each_sample(check_sorts);
}

/* Without a range, `low` is 0 and `width` 1. */
static void check_histogram(sample s, rn_scalar count_type, size_t bins, double low, double width) {
    double *expected = fixture_numbers(bins);
    for (size_t i = 0; i < s.count; i++) {
        const double bin = floor((s.numbers[i] - low) / width);
        if (bin >= 0 && bin < (double)bins)
            expected[(size_t)bin]++;
    }
    rn_buffer *counts = fixture_array(count_type, NULL, bins);
    ASSERT_OK(RN_HISTOGRAM(s.from, counts, .low = low,
                           .high = low != 0 ? low + width * (double)bins : 0));
    fixture_expect(counts, expected, bins);
}

static void values_are_counted(void **state) {
    (void)state;
    static const rn_scalar types[] = {RN_U8, RN_U16, RN_I32, RN_U32, RN_F32};
    static const size_t bin_counts[] = {1, 5, 256, 1 << 17, (1 << 17) + 1};
    for (size_t i = 0; i < COUNT_OF(types) * COUNT_OF(lengths); i++, fixture_clear()) {
        const sample s = sample_of(types[i / COUNT_OF(lengths)], lengths[i % COUNT_OF(lengths)]);
        for (size_t k = 0; k < 2 * COUNT_OF(bin_counts); k++) {
            const rn_scalar count_type = k % 2 ? RN_U64 : RN_U32;
            if (s.type != RN_F32)
                check_histogram(s, count_type, bin_counts[k / 2], 0, 1);
            check_histogram(s, count_type, bin_counts[k / 2], -2, 4);
            check_histogram(s, count_type, bin_counts[k / 2], 0.5, 2);
        }
    }
}

static void other_calls_say_how_to_add_them(void **state) {
    (void)state;
    const sample s = sample_of(RN_I32, 5);
    fixture_expect_no_code(RN_SCAN(s.from, s.to, .op = RN_XOR));
    assert_non_null(strstr(rn_error_message(), "rn_scan: "));
    fixture_expect(s.to, s.expected, s.count);
}

/* A compiler that always fails shows which calls run it. */
static void only_exact_code_stands_in_for_a_compiler(void **state) {
    (void)state;
    rn_device *other = fixture_open("/bin/false");
    const char *target = rn_device_describe(other)->target;
    const bool has_exact_code = strcmp(target, "avx2") == 0 || strcmp(target, "avx512vbmi") == 0;
    rn_buffer *floats =
        fixture_buffer(other, (rn_buffer_desc){RN_F32, .extent = {3}, .data = (float[]){1, 2, 4}});
    rn_buffer *doubles = fixture_buffer(other, (rn_buffer_desc){RN_F64, .extent = {3}});
    rn_device_release(other);
    assert_int_equal(RN_REDUCE(doubles, &(double){0}), RN_ERROR_DEVICE);
    float sum = 0;
    if (!has_exact_code)
        test_skip("there is no exact code for %s", target);
    ASSERT_OK(RN_REDUCE(floats, &sum));
    assert_true(sum == 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_filled),
        cmocka_unit_test(arrays_are_reduced_and_scanned),
        cmocka_unit_test(flags_select),
        cmocka_unit_test(keys_and_pairs_are_sorted),
        cmocka_unit_test(values_are_counted),
        cmocka_unit_test(other_calls_say_how_to_add_them),
        cmocka_unit_test(only_exact_code_stands_in_for_a_compiler),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
