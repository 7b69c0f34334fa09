/* Calls that were recorded on two elements run at every length without a C compiler. */
#include "own.h"
#include "ahead/fixture.h"
#include "own_calls.h"

#include <math.h>

static void check_carry(const double *numbers, size_t count) {
    double *expected = fixture_numbers(count);
    for (size_t i = 0; i < count; i++)
        expected[i] = i && numbers[i] <= 0 ? expected[i - 1] : numbers[i];
    rn_buffer *ints = fixture_array(RN_I32, numbers, count), *cells = NULL;
    ASSERT_OK(
        rn_buffer_view(ints, 0, &(rn_buffer_desc){.element_bytes = 4, .extent = {count}}, &cells));
    ASSERT_OK(own_carry(cells, cells));
    rn_buffer_release(cells);
    fixture_expect(ints, expected, count);
}

static void check_select_and_sort(const double *numbers, size_t count) {
    double *expected = fixture_numbers(count);
    rn_buffer *from = fixture_array(RN_I32, numbers, count),
              *to = fixture_array(RN_I32, NULL, count);
    size_t next = 0;
    for (size_t i = 0; i < count; i++)
        if (numbers[i] > 3)
            expected[next++] = numbers[i];
    ASSERT_OK(own_select(from, 3, to));
    fixture_expect(to, expected, next);
    next = 0;
    for (int key = 9; key >= -9; key--)
        for (size_t i = 0; i < count; i++)
            if (numbers[i] == key)
                expected[next++] = key;
    ASSERT_OK(own_sort(from));
    fixture_expect(from, expected, count);
}

static void check_places(const double *numbers, size_t count) {
    double *rising = fixture_numbers(count), *falling = fixture_numbers(count),
           *mirrored = fixture_numbers(count), sums[2] = {0};
    for (size_t i = 0; i < count; i++) {
        rising[i] = falling[count - 1 - i] = (double)i;
        mirrored[count - 1 - i] = numbers[i];
        sums[i > 0] += numbers[i];
    }
    rn_buffer *from = fixture_array(RN_I32, numbers, count),
              *to = fixture_array(RN_I32, NULL, count);
    rn_buffer *places = fixture_array(RN_I32, falling, count),
              *two = fixture_array(RN_I32, NULL, 2);
    ASSERT_OK(own_move(from, places, to));
    fixture_expect(to, mirrored, count);
    ASSERT_OK(own_find(fixture_array(RN_I32, rising, count), places, to));
    fixture_expect(to, falling, count);
    ASSERT_OK(own_sum_segments(
        from, fixture_array(RN_I32, (double[]){0, 1, fmax((double)count, 1)}, 3), two));
    fixture_expect(two, sums, 2);
}

static void there_is_no_code_until_it_is_loaded(void **state) {
    (void)state;
    static const unsigned char foreign[64] = {1, 2, 3};
    ASSERT_OK(rn_device_load_calls(device, foreign, sizeof foreign));
    fixture_expect_no_code(own_sort(fixture_array(RN_I32, NULL, 2)));
    ASSERT_OK(own_calls_load(device));
    ASSERT_OK(own_sort(fixture_array(RN_I32, NULL, 2)));
    fixture_expect_no_code(own_sort(fixture_array(RN_I16, NULL, 2)));
}

static void every_length_runs(void **state) {
    (void)state;
    static const size_t lengths[] = FIXTURE_LENGTHS;
    ASSERT_OK(own_calls_load(device));
    for (size_t i = 0; i < COUNT_OF(lengths); i++, fixture_clear()) {
        const double *numbers = fixture_random(lengths[i], -9, 9);
        check_carry(numbers, lengths[i]);
        check_select_and_sort(numbers, lengths[i]);
        check_places(numbers, lengths[i]);
    }
    uint64_t bits = 0;
    ASSERT_OK(own_index_bits(device, (1U << 30) + 1, &bits));
    assert_int_equal(bits, INT32_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(there_is_no_code_until_it_is_loaded),
        cmocka_unit_test(every_length_runs),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
