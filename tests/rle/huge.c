/* Arrays of over 2^32 bytes. They need a GPU that has such buffers, or the argument `wide`. */
#include "fixture.h"

enum {
    PERIOD = 125,
    TAIL_BYTES = 1000,
};

static rn_buffer *made[3];
static size_t made_count;

static rn_buffer *huge_buffer(rn_buffer_desc desc) {
    const rn_device_info *info = rn_device_describe(device);
    if (info->max_buffer_bytes < UINT64_C(5) << 30 || !can_encode() || getenv("RUNNEL_SCHEDULE") ||
        (!is_wide && info->kind != RN_DEVICE_GPU))
        test_skip("buffers of over 4 GiB need a GPU that has them, or the argument `wide`");
    ASSERT_OK(rn_buffer_create(device, &desc, &made[made_count]));
    return made[made_count++];
}

static int release_huge(void **state) {
    while (made_count)
        rn_buffer_release(made[--made_count]);
    return release_all(state);
}

/* Gives the last bytes that it then has. */
static const unsigned char *fill_with(rn_buffer *whole, unsigned char (*byte_at)(size_t)) {
    unsigned char *tail = memory(TAIL_BYTES, 1);
    for (size_t i = 0; i < TAIL_BYTES; i++)
        tail[i] = byte_at(i % PERIOD);
    ASSERT_OK(rn_buffer_fill(NULL, whole, 0, rn_buffer_describe(whole)->size_bytes, tail, PERIOD));
    return tail;
}

static size_t tail_offset(rn_buffer *whole) {
    return rn_buffer_describe(whole)->size_bytes - TAIL_BYTES;
}

static void spoil_tail(rn_buffer *whole) {
    ASSERT_OK(rn_buffer_fill(NULL, whole, tail_offset(whole), TAIL_BYTES, "x", 1));
}

static void assert_tail(rn_buffer *whole, const unsigned char *expected) {
    unsigned char tail[TAIL_BYTES];
    ASSERT_OK(rn_buffer_read(NULL, whole, tail_offset(whole), TAIL_BYTES, tail));
    assert_memory_equal(tail, expected, TAIL_BYTES);
}

static unsigned char ramp(size_t i) {
    return (unsigned char)i;
}

static unsigned char stripe(size_t i) {
    return i >= 100;
}

static void a_run_passes_32_bits(void **state) {
    (void)state;
    const uint64_t counts[] = {3, (UINT64_C(1) << 32) + 70000, 1, 20000};
    const uint64_t total = counts[0] + counts[1] + counts[2] + counts[3];
    rn_runs_desc desc = {huge_buffer((rn_buffer_desc){RN_U8, .extent = {total}}),
                         .values = array_of(RN_U8, 4, "abcd"),
                         .counts = array_of(RN_U64, 4, counts)};
    ASSERT_OK(rn_runs_decode(&desc, NULL));
    char around[3];
    ASSERT_OK(rn_buffer_read(NULL, desc.elements, total - 20002, 3, around));
    assert_memory_equal(around, "bcd", 3);
    desc.values = array_of(RN_U8, 4, NULL);
    desc.counts = array_of(RN_U64, 4, NULL);
    ASSERT_OK(rn_runs_encode(&desc, NULL));
    assert_starts_with(desc.values, "abcd", 4);
    assert_starts_with(desc.counts, counts, sizeof counts);
}

static void short_counts_add_up_past_32_bits(void **state) {
    (void)state;
    const size_t periods = 35000000;
    const rn_runs_desc desc = {
        huge_buffer((rn_buffer_desc){RN_U8, .extent = {periods * PERIOD}}),
        .values = huge_buffer((rn_buffer_desc){RN_U8, .extent = {2 * periods}}),
        .counts = huge_buffer((rn_buffer_desc){RN_U32, .extent = {2 * periods}})};
    const unsigned char *tail = fill_with(desc.elements, stripe);
    size_t size;
    ASSERT_OK(rn_runs_encode(&desc, &size));
    assert_int_equal(size, 2 * periods);
    spoil_tail(desc.elements);
    ASSERT_OK(rn_runs_decode(&desc, &size));
    assert_int_equal(size, periods * PERIOD);
    assert_tail(desc.elements, tail);
}

static void a_batch_of_masks_passes_32_bits(void **state) {
    (void)state;
    const rn_masks_desc desc = {huge_buffer((rn_buffer_desc){RN_U8, .extent = {2500, 1750, 1000}}),
                                .runs = array_of(RN_U8, 200000, NULL),
                                .offsets = array_of(RN_U64, 1001, NULL)};
    const unsigned char *tail = fill_with(desc.masks, stripe);
    ASSERT_OK(rn_masks_encode(&desc, NULL));
    spoil_tail(desc.masks);
    ASSERT_OK(rn_masks_decode(&desc));
    assert_tail(desc.masks, tail);
}

static void packets_pass_32_bits(void **state) {
    (void)state;
    rn_packets_desc desc = {.format = RN_PACKETS_TGA,
                            .element_bytes = 4,
                            .element_count = (size_t)33000 * 33000,
                            .row_elements = 33000};
    desc.elements = huge_buffer((rn_buffer_desc){.extent = {4 * desc.element_count}});
    desc.packets = huge_buffer((rn_buffer_desc){.extent = {rn_packets_bound(&desc)}});
    const unsigned char *tail = fill_with(desc.elements, ramp);
    ASSERT_OK(rn_packets_encode(&desc, NULL));
    spoil_tail(desc.elements);
    ASSERT_OK(rn_packets_decode(&desc));
    assert_tail(desc.elements, tail);
}

static void an_rnl_file_passes_32_bits(void **state) {
    (void)state;
    const rn_rnl_header header = {33000, 33000, RN_U8, .channels = 4};
    rn_rnl_desc desc = {huge_buffer((rn_buffer_desc){RN_U8, .extent = {4, 33000, 33000}}),
                        .file = huge_buffer((rn_buffer_desc){.extent = {rn_rnl_bound(&header)}})};
    const unsigned char *tail = fill_with(desc.pixels, ramp);
    size_t file_bytes;
    ASSERT_OK(rn_rnl_encode(&desc, &file_bytes));
    assert_true(file_bytes > UINT32_MAX);
    spoil_tail(desc.pixels);
    ASSERT_OK(rn_rnl_decode(&desc));
    assert_tail(desc.pixels, tail);
}

int test_huge(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_run_passes_32_bits, release_huge),
        cmocka_unit_test_teardown(short_counts_add_up_past_32_bits, release_huge),
        cmocka_unit_test_teardown(a_batch_of_masks_passes_32_bits, release_huge),
        cmocka_unit_test_teardown(packets_pass_32_bits, release_huge),
        cmocka_unit_test_teardown(an_rnl_file_passes_32_bits, release_huge),
    };
    return test_run_group(device, "huge", tests, COUNT_OF(tests));
}
