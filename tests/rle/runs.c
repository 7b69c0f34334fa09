/* Values and counts, against plain loops. */
#include "fixture.h"

typedef struct run_list {
    size_t element_bytes, count, total;
    unsigned char *values;
    uint64_t *lengths;
} run_list;

static run_list runs_of(const unsigned char *elements, size_t total, size_t element_bytes) {
    run_list runs = {element_bytes, 0, total, memory(total, element_bytes), memory(total, 8)};
    for (size_t i = 0; i < total; i++) {
        const unsigned char *element = elements + i * element_bytes;
        if (i == 0 || memcmp(element, element - element_bytes, element_bytes) != 0)
            memcpy(runs.values + runs.count++ * element_bytes, element, element_bytes);
        runs.lengths[runs.count - 1]++;
    }
    return runs;
}

static unsigned char *elements_of(const run_list *runs) {
    unsigned char *elements = memory(runs->total, runs->element_bytes), *at = elements;
    for (size_t run = 0; run < runs->count; run++)
        for (size_t i = 0; i < runs->lengths[run]; i++, at += runs->element_bytes)
            memcpy(at, runs->values + run * runs->element_bytes, runs->element_bytes);
    return elements;
}

static void *numbers_of(const run_list *runs, rn_scalar type, bool has_ends) {
    unsigned char *numbers = memory(runs->count, 8);
    uint64_t end = 0;
    for (size_t run = 0; run < runs->count; run++) {
        end += runs->lengths[run];
        memcpy(numbers + run * rn_scalar_bytes(type), has_ends ? &end : &runs->lengths[run],
               rn_scalar_bytes(type));
    }
    return numbers;
}

typedef struct form {
    uint32_t element_bytes;
    rn_scalar count_type;
    bool has_ends, is_shifted;
} form;

static rn_buffer *elements_buffer(form f, size_t count, const void *data) {
    const rn_buffer_desc desc = {.element_bytes = f.element_bytes, .extent = {count}, .data = data};
    return f.is_shifted ? shifted_buffer(desc) : buffer(desc);
}

static void check_decoding(form f, const run_list *runs, size_t spare) {
    const rn_runs_desc desc = {
        .elements = elements_buffer(f, runs->total + spare, NULL),
        .values = elements_buffer(f, runs->count, runs->values),
        .counts = array_of(f.count_type, runs->count, numbers_of(runs, f.count_type, f.has_ends)),
        .has_ends = f.has_ends};
    size_t total;
    ASSERT_OK(rn_runs_decode(&desc, &total));
    assert_int_equal(total, runs->total);
    assert_starts_with(desc.elements, elements_of(runs), total * f.element_bytes);
    assert_unwritten_from(desc.elements, total * f.element_bytes);
}

static void check_encoding(form f, const unsigned char *elements, run_list runs, size_t spare) {
    const size_t total = runs.total;
    const rn_runs_desc desc = {.elements = elements_buffer(f, total, elements),
                               .values = elements_buffer(f, runs.count + spare, NULL),
                               .counts = array_of(f.count_type, runs.count + spare, NULL),
                               .has_ends = f.has_ends};
    size_t count;
    ASSERT_OK(rn_runs_encode(&desc, &count));
    assert_int_equal(count, runs.count);
    assert_starts_with(desc.values, runs.values, count * f.element_bytes);
    assert_starts_with(desc.counts, numbers_of(&runs, f.count_type, f.has_ends),
                       count * rn_scalar_bytes(f.count_type));
    assert_unwritten_from(desc.values, count * f.element_bytes);
    assert_unwritten_from(desc.counts, count * rn_scalar_bytes(f.count_type));
}

static void check_both_ways(form f, const unsigned char *elements, size_t total) {
    const run_list runs = runs_of(elements, total, f.element_bytes);
    const size_t spare = total % 2 * 5;
    if (can_encode())
        check_encoding(f, elements, runs, spare);
    check_decoding(f, &runs, spare);
    release_all(NULL);
}

/* Dense and sparse stretches follow each other, and a run spans whole tiles after each kind. */
static void check_form(form f) {
    static const size_t totals[] = {0, 1, 17, 16384, 16385, 32767};
    static const uint32_t stretches[] = {1, 30, 4, 1000000, 300, 1000000, 32, 2};
    const size_t stretch = 40001;
    seeded random = {f.element_bytes};
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        check_both_ways(f, runny_elements(&random, totals[i], f.element_bytes, i % 2 ? 60 : 3),
                        totals[i]);
    if (rn_scalar_bytes(f.count_type) < 4)
        return;
    unsigned char *mixed = memory(COUNT_OF(stretches) * stretch, f.element_bytes);
    for (size_t i = 0; i < COUNT_OF(stretches); i++)
        memcpy(mixed + i * stretch * f.element_bytes,
               runny_elements(&random, stretch, f.element_bytes, stretches[i]),
               stretch * f.element_bytes);
    check_both_ways(f, mixed, COUNT_OF(stretches) * stretch);
}

static const form bytes = {.element_bytes = 1, .count_type = RN_U32};
static const form words = {.element_bytes = 4, .count_type = RN_U32};
static const form long_ends = {.element_bytes = 16, .count_type = RN_I64, .has_ends = true};

static void arrays_come_back(void **state) {
    (void)state;
    check_form(bytes);
    check_form(words);
    check_form(long_ends);
    check_form((form){3, RN_U32, .is_shifted = true});
    static const rn_scalar types[] = {RN_U32, RN_I16, RN_U64, RN_I32, RN_U16};
    for (uint32_t size = 1; is_wide && size <= 16; size++)
        check_form((form){size, types[size % COUNT_OF(types)], size % 3 == 0, size % 4 == 1});
}

/* Stretches of empty runs are longer than a span, and start inside tiles and at their edges. */
static void empty_runs_count_for_nothing(void **state) {
    (void)state;
    const form forms[] = {bytes, long_ends};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        seeded random = {7};
        run_list runs = {forms[i].element_bytes, .count = 500000};
        runs.values = runny_elements(&random, runs.count, runs.element_bytes, 1);
        runs.lengths = memory(runs.count, sizeof *runs.lengths);
        runs.lengths[3] = 16384;
        for (size_t run = 140000; run < 150000; run++)
            runs.lengths[run] = seeded_below(&random, 3);
        for (size_t run = 290000; run < 480000; run += 1 + seeded_below(&random, 9000))
            runs.lengths[run] = 1 + seeded_below(&random, 700);
        for (size_t run = 0; run < runs.count; run++)
            runs.total += runs.lengths[run];
        check_decoding(forms[i], &runs, 40000);
        memset(runs.lengths, 0, runs.count * sizeof *runs.lengths);
        runs.total = 0;
        check_decoding(forms[i], &runs, 9);
        release_all(NULL);
    }
}

static void sizes_are_found_without_an_output(void **state) {
    (void)state;
    const uint32_t counts[] = {UINT32_MAX, 0, UINT32_MAX, 7};
    size_t size;
    ASSERT_OK(rn_runs_decode(&(rn_runs_desc){.counts = array_of(RN_U32, 4, counts)}, &size));
    assert_int_equal(size, 2 * (size_t)UINT32_MAX + 7);
    require_encoding();
    ASSERT_OK(rn_runs_encode(&(rn_runs_desc){.elements = array_of(RN_U8, 6, "aabccc")}, &size));
    assert_int_equal(size, 3);
}

static void a_small_output_stays_untouched(void **state) {
    (void)state;
    size_t size;
    /* The total wraps to 4 in 32 bits. */
    rn_runs_desc desc = {array_of(RN_U8, 6, NULL), .values = array_of(RN_U8, 2, "ab"),
                         .counts = array_of(RN_U32, 2, (uint32_t[]){UINT32_MAX, 5})};
    assert_refused(rn_runs_decode(&desc, &size), RN_ERROR_ARGUMENT, "too small");
    assert_int_equal(size, (size_t)UINT32_MAX + 5);
    assert_unwritten_from(desc.elements, 0);

    require_encoding();
    desc = (rn_runs_desc){array_of(RN_U8, 6, "aabccc"), .values = array_of(RN_U8, 3, NULL),
                          .counts = array_of(RN_U32, 2, NULL)};
    assert_refused(rn_runs_encode(&desc, &size), RN_ERROR_ARGUMENT, "too small");
    assert_int_equal(size, 3);
    assert_unwritten_from(desc.values, 0);
    assert_unwritten_from(desc.counts, 0);
}

static void check_bad_number(bool has_ends, size_t run, int64_t number, const char *message) {
    const size_t count = 9000;
    int64_t *numbers = memory(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = has_ends ? (int64_t)i : 1;
    numbers[run] = number;
    const rn_runs_desc desc = {elements_buffer(long_ends, count, NULL),
                               .values = elements_buffer(long_ends, count, NULL),
                               .counts = array_of(RN_I64, count, numbers), .has_ends = has_ends};
    ASSERT_OK(rn_buffer_fill(NULL, desc.values, 0, 16 * count, "", 1));
    assert_refused(rn_runs_decode(&desc, NULL), RN_ERROR_DATA, message);
    assert_unwritten_from(desc.elements, 0);
}

static void bad_counts_are_named(void **state) {
    (void)state;
    check_bad_number(true, 0, -1, "run 0 ends before it starts");
    check_bad_number(true, 4096, 17, "run 4096 ends before it starts");
    check_bad_number(true, 8999, INT64_MAX, "overflow: run 8999 ");
    check_bad_number(false, 5000, -1, "run 5000 has a negative count");
    check_bad_number(false, 77, INT64_MAX, "overflow: run 77 ");
}

static void narrow_counts_are_refused(void **state) {
    (void)state;
    require_encoding();
    rn_runs_desc desc = {array_of(RN_U8, 65536, NULL), .values = array_of(RN_U8, 9, NULL),
                         .counts = array_of(RN_U16, 9, NULL), .has_ends = true};
    assert_refused(rn_runs_encode(&desc, NULL), RN_ERROR_ARGUMENT, "cannot hold the ends");
    desc.has_ends = false;
    assert_refused(rn_runs_encode(&desc, NULL), RN_ERROR_ARGUMENT, "too long for the type");
    desc.elements = front_of(desc.elements, 65535);
    ASSERT_OK(rn_runs_encode(&desc, NULL));
    assert_starts_with(desc.counts, &(uint16_t){65535}, 2);
}

static void bad_descriptors_are_refused(void **state) {
    (void)state;
    rn_buffer *some = array_of(RN_U8, 4, NULL), *other = array_of(RN_U8, 4, NULL);
    rn_buffer *counts = array_of(RN_U32, 5, NULL);
    rn_buffer *wide = buffer((rn_buffer_desc){.element_bytes = 17, .extent = {1}});
    const struct {
        rn_runs_desc desc;
        const char *message;
    } cases[] = {
        {{.elements = some}, "no input"},
        {{some, .counts = counts}, "go together"},
        {{some, .values = some, .counts = counts}, "overlaps"},
        {{some, .values = other, .counts = counts}, "only 4 values"},
        {{some, .values = counts, .counts = counts}, "a value has 4 bytes"},
        {{wide, .values = wide, .counts = counts}, "the most is 16"},
        {{.counts = array_of(RN_F32, 1, NULL)}, "integer type"},
        {{.counts = counts, .report = some}, "`report` needs"},
        {{.counts = counts, .reserved[7] = 1}, "reserved"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(rn_runs_decode(&cases[i].desc, NULL), RN_ERROR_ARGUMENT, cases[i].message);
    assert_refused(rn_runs_encode(NULL, NULL), RN_ERROR_ARGUMENT, "null");
}

static void textures_work_on_a_queue_without_waiting(void **state) {
    (void)state;
    require_encoding();
    rn_runs_desc desc = {.values = array_of(RN_U32, 4, NULL),
                         .counts = array_of(RN_U32, 4, NULL),
                         .report = array_of(RN_U64, RN_RLE_REPORT_BYTES / 8, NULL)};
    uint32_t texels[] = {5, 5, 5, 5, 9, 5};
    size_t size = 1;
    ASSERT_OK(rn_queue_create(device, &desc.queue));
    ASSERT_OK(rn_texture_create(device, &(rn_texture_desc){.extent = {3, 2}, .data = texels},
                                &desc.texture));
    ASSERT_OK(rn_runs_encode(&desc, &size));
    assert_int_equal(size, 0);
    ASSERT_OK(rn_rle_report_read(desc.queue, desc.report, &size));
    assert_int_equal(size, 3);
    assert_starts_with(desc.report, &size, sizeof size);
    assert_starts_with(desc.counts, (uint32_t[]){4, 1, 1}, 12);

    desc.counts = array_of(RN_U32, 2, (uint32_t[]){1, 2});
    ASSERT_OK(rn_runs_decode(&desc, NULL));
    ASSERT_OK(rn_texture_read(desc.queue, desc.texture, NULL, texels, NULL));
    assert_memory_equal(texels, ((uint32_t[]){5, 9, 9, 5, 9, 5}), sizeof texels);
    rn_texture_release(desc.texture);
    rn_queue_release(desc.queue);
}

static void a_forced_mode_runs_or_is_refused(void **state) {
    (void)state;
    const uint32_t needs[] = {
        [RN_MODE_COMPUTE] = RN_FEATURE_COMPUTE, [RN_MODE_FRAGMENT] = RN_FEATURE_FRAGMENT};
    for (rn_mode mode = RN_MODE_COMPUTE; mode <= RN_MODE_FRAGMENT; mode++) {
        const rn_runs_desc desc = {array_of(RN_U8, 5, NULL), .values = array_of(RN_U8, 3, "xyz"),
                                   .counts = array_of(RN_U32, 3, (uint32_t[]){2, 0, 3}),
                                   .mode = mode};
        const bool has_mode = rn_device_describe(device)->features & needs[mode];
        assert_int_equal(rn_runs_decode(&desc, NULL), has_mode ? RN_OK : RN_ERROR_UNSUPPORTED);
        assert_starts_with(desc.elements, "xxzzz", has_mode ? 5 : 0);
    }
}

static void one_huge_run_among_tiny_ones(void **state) {
    (void)state;
    require_encoding();
    seeded random = {3};
    run_list runs = {1, .count = 100};
    runs.values = runny_elements(&random, runs.count, 1, 1);
    runs.lengths = memory(runs.count, sizeof *runs.lengths);
    for (size_t run = 0; run < runs.count; run++)
        runs.total += runs.lengths[run] = run == 21 ? 70000001 : 1;
    if (!is_wide && rn_device_describe(device)->kind == RN_DEVICE_CPU &&
        !(rn_device_describe(device)->features & RN_FEATURE_HOST_MEMORY))
        test_skip(
            "a software driver takes long over 70 million elements; give the argument `wide`");
    const rn_runs_desc desc = {array_of(RN_U8, runs.total, elements_of(&runs)),
                               .values = array_of(RN_U8, runs.count, NULL),
                               .counts = array_of(RN_U32, runs.count, NULL)};
    ASSERT_OK(rn_runs_encode(&desc, NULL));
    assert_starts_with(desc.counts, numbers_of(&runs, RN_U32, false), 4 * runs.count);
    check_decoding(bytes, &runs, 0);
}

int test_runs(void) {
    const struct CMUnitTest tests[] = {
        RLE_TEST(arrays_come_back),
        RLE_TEST(empty_runs_count_for_nothing),
        RLE_TEST(sizes_are_found_without_an_output),
        RLE_TEST(a_small_output_stays_untouched),
        RLE_TEST(bad_counts_are_named),
        RLE_TEST(narrow_counts_are_refused),
        RLE_TEST(bad_descriptors_are_refused),
        RLE_TEST(textures_work_on_a_queue_without_waiting),
        RLE_TEST(a_forced_mode_runs_or_is_refused),
        RLE_TEST(one_huge_run_among_tiny_ones),
    };
    return test_run_group(device, "runs", tests, COUNT_OF(tests));
}
