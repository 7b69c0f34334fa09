/* Sorts of numbers in their own order. */
#include "sort/fixture.h"

#include <stdio.h>
#include <string.h>

typedef enum pattern {
    ANY_BITS,
    AWKWARD, /* many equal, with limits, both zeros and NaNs */
    FEW,     /* three values */
    SAME,
    FALLING,
    CLUSTERS, /* far apart, each with keys that differ only in their last bits */
    HEAVY_TAIL,
    PATTERN_COUNT,
} pattern;

typedef struct trial {
    rn_scalar key, value; /* RN_UNTYPED: no values */
    bool is_descending, is_in_place;
    uint32_t key_bits;
} trial;

static uint64_t draw(seeded *random, pattern kind, uint32_t bits, size_t i) {
    const uint64_t any = seeded_bits(random);
    switch (kind) {
    case ANY_BITS: return any;
    case AWKWARD: return seeded_awkward(random, bits);
    case FEW: return any % 3 * UINT64_C(0x7171717171717171);
    case SAME: return 5;
    case FALLING: return ~(uint64_t)i;
    case CLUSTERS: return any << (bits - 3) | (any >> 3) % 5000;
    default: return any >> (64 - bits + seeded_below(random, bits));
    }
}

/* The arrays are slices between elements that must stay as they are. */
static rn_buffer *padded(rn_scalar scalar, const void *data, size_t count) {
    const size_t size = rn_scalar_bytes(scalar);
    char *bytes = memset(new_memory(count + 2, size), 0x5a, (count + 2) * size);
    if (data)
        memcpy(bytes + size, data, count * size);
    return new_buffer(scalar, count + 2, bytes);
}

static void expect_sorted(rn_buffer *whole, const void *given, const uint32_t *order,
                          const char *what) {
    const rn_buffer_info *info = rn_buffer_describe(whole);
    const size_t count = info->element_count - 2;
    const void *sorted = in_order(given, info->element_bytes, order, count);
    expect_contents(whole, contents_of(padded(info->scalar, sorted, count)), what);
}

static void check(trial t, size_t count, pattern kind) {
    const size_t key_bytes = rn_scalar_bytes(t.key), value_bytes = rn_scalar_bytes(t.value);
    char *keys = new_memory(count, key_bytes), *values = new_memory(count, value_bytes);
    long double *numbers = new_memory(count, sizeof *numbers);
    seeded random = {count + kind};
    seeded_fill(&random, (unsigned char *)values, count * value_bytes);
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = draw(&random, kind, 8 * (uint32_t)key_bytes, i);
        memcpy(keys + i * key_bytes, &bits, key_bytes);
        numbers[i] = t.key_bits ? bits % (UINT64_C(1) << t.key_bits) : number_at(t.key, keys, i);
    }
    rn_buffer *key_from = padded(t.key, keys, count), *value_from = padded(t.value, values, count);
    rn_buffer *key_to = t.is_in_place ? key_from : padded(t.key, NULL, count);
    rn_buffer *value_to = t.is_in_place ? value_from : padded(t.value, NULL, count);
    const rn_algo_desc desc = {.is_descending = t.is_descending, .key_bits = t.key_bits};
    const rn_input from = rn_input_buffer(new_slice(key_from, 1, count));
    const rn_output to = rn_output_buffer(new_slice(key_to, 1, count));
    ASSERT_OK(t.value ? rn_sort_pairs(from, rn_input_buffer(new_slice(value_from, 1, count)), to,
                                      rn_output_buffer(new_slice(value_to, 1, count)), &desc)
                      : rn_sort(from, to, &desc));

    char what[128];
    snprintf(what, sizeof what, "%s keys, %s values, pattern %d%s%s", rn_scalar_name(t.key),
             rn_scalar_name(t.value), kind, t.is_descending ? ", descending" : "",
             t.is_in_place ? ", in place" : "");
    const uint32_t *order = stable_order(numbers, count, t.is_descending);
    expect_sorted(key_to, keys, order, what);
    if (t.value)
        expect_sorted(value_to, values, order, what);
    if (!t.is_in_place)
        expect_contents(new_slice(key_from, 1, count), keys, "the input");
    tidy_up(NULL);
}

static void check_patterns(trial t, size_t count) {
    for (pattern kind = 0; kind < PATTERN_COUNT; kind++)
        check(t, count, kind);
}

/* Other libraries' faults: a failure at 33, equal keys duplicated, an unstable descent. */
static void a_descending_sort_of_pairs_is_stable(void **state) {
    (void)state;
    const size_t counts[] = {0, 1, 2, 32, 33, 1000, 4096, 20001};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        check_patterns((trial){RN_F32, RN_U32, .is_descending = true}, counts[i]);
}

static void many_keys_are_sorted_in_place(void **state) {
    (void)state;
    check((trial){RN_I32, .is_in_place = true}, 450001, AWKWARD);
}

static void keys_of_other_types_are_sorted(void **state) {
    (void)state;
    const trial trials[] = {
        {RN_I8, RN_U64, .is_in_place = true},  {RN_F16, .is_descending = true},
        {RN_U32, RN_U8, .key_bits = 19},       {RN_I64, .is_descending = true},
        {RN_F64, RN_I16, .is_in_place = true},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        check_patterns(trials[i], 40000);
}

static void every_type_is_sorted_at_every_size(void **state) {
    (void)state;
    static const rn_scalar values[] = {RN_UNTYPED, RN_U8, RN_UNTYPED, RN_U16, RN_U32, RN_U64};
    const size_t counts[] = {33, 2500, 8192, 100001, 700001};
    for (rn_scalar key = RN_I8; key <= RN_F64; key++)
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            const trial t = {key, values[(key + i) % COUNT_OF(values)], (key + i) % 4 > 1,
                             key % 3 == 0, 0};
            if (counts[i] < 10000)
                check_patterns(t, counts[i]);
            else
                check(t, counts[i], (pattern)((key + i) % PATTERN_COUNT));
        }
}

static void every_pattern_is_sorted_at_length(void **state) {
    (void)state;
    check_patterns((trial){.key = RN_U32}, 500000);
    check_patterns((trial){.key = RN_U64, .value = RN_U32}, 300000);
    check((trial){.key = RN_U32, .value = RN_U32}, 5000001, AWKWARD);
}

int run_number_tests(void) {
    const struct CMUnitTest numbers[] = {TEST(a_descending_sort_of_pairs_is_stable),
                                         TEST(many_keys_are_sorted_in_place)};
    return cmocka_run_group_tests(numbers, NULL, NULL);
}

int run_type_tests(void) {
    const struct CMUnitTest types[] = {TEST(keys_of_other_types_are_sorted)};
    return cmocka_run_group_tests(types, NULL, NULL);
}

int run_wide_tests(void) {
    const struct CMUnitTest wide[] = {TEST(every_type_is_sorted_at_every_size),
                                      TEST(every_pattern_is_sorted_at_length)};
    return cmocka_run_group_tests(wide, NULL, NULL);
}
