/* PackBits and TGA packets: random streams whose contents are known, and a plain decoder. */
#include "fixture.h"

typedef struct stream {
    rn_packets_desc form; /* without buffers */
    size_t size_bytes, row_count;
    unsigned char *packets, *elements, *skips;
    uint64_t *offsets;
} stream;

static void add_packet(stream *s, seeded *random, size_t done, size_t count) {
    const size_t element_bytes = s->form.element_bytes, row = s->form.row_elements;
    const bool is_tga = s->form.format == RN_PACKETS_TGA;
    const bool is_run = seeded_chance(random, 50) && (is_tga || count > 1);
    if (!is_tga && seeded_chance(random, 3))
        s->packets[s->size_bytes++] = 128;
    for (size_t start = (done + row - 1) / row; start * row < done + count; start++) {
        s->offsets[start] = s->size_bytes;
        s->skips[start] = (unsigned char)(start * row - done);
    }
    s->packets[s->size_bytes++] = (unsigned char)(!is_run  ? count - 1
                                                  : is_tga ? count + 127
                                                           : 257 - count);
    const size_t stored_bytes = (is_run ? 1 : count) * element_bytes;
    seeded_fill(random, s->packets + s->size_bytes, stored_bytes);
    for (size_t i = 0; i < count * element_bytes; i++)
        s->elements[done * element_bytes + i] = s->packets[s->size_bytes + i % stored_bytes];
    s->size_bytes += stored_bytes;
}

static stream make_stream(rn_packets_desc form, bool crosses_rows) {
    const size_t total = form.element_count, row = form.row_elements;
    stream s = {form, .row_count = (total + row - 1) / row};
    s.packets = memory(total, form.element_bytes + 2);
    s.elements = memory(total, form.element_bytes);
    s.skips = memory(s.row_count, 1);
    s.offsets = memory(s.row_count + 1, sizeof *s.offsets);
    seeded random = {total};
    for (size_t done = 0, count = 0; done < total; done += count) {
        count = seeded_chance(&random, 5) ? 128 : 1 + seeded_below(&random, done % 3 ? 4 : 128);
        count = count < total - done ? count : total - done;
        count = crosses_rows || count < row - done % row ? count : row - done % row;
        add_packet(&s, &random, done, count);
    }
    s.offsets[s.row_count] = s.size_bytes;
    return s;
}

static rn_packets_desc desc_of(const stream *s) {
    rn_packets_desc desc = s->form;
    desc.packets = array_of(RN_U8, s->size_bytes, s->packets);
    desc.elements = array_of(RN_U8, desc.element_count * desc.element_bytes, NULL);
    return desc;
}

static void check_decoding(const stream *s, rn_packets_desc desc) {
    const size_t size_bytes = desc.element_count * desc.element_bytes;
    desc.elements = array_of(RN_U8, size_bytes, NULL);
    ASSERT_OK(rn_packets_decode(&desc));
    assert_starts_with(desc.elements, s->elements, size_bytes);
}

static void check_index(const stream *s, bool crosses_rows) {
    rn_packets_desc desc = desc_of(s);
    desc.offsets = array_of(RN_U64, s->row_count + 1, NULL);
    desc.skips = crosses_rows ? array_of(RN_U8, s->row_count, NULL) : NULL;
    size_t size_bytes;
    ASSERT_OK(rn_packets_index(&desc, &size_bytes));
    assert_int_equal(size_bytes, s->size_bytes);
    assert_starts_with(desc.offsets, s->offsets, (s->row_count + 1) * sizeof *s->offsets);
    if (crosses_rows)
        assert_starts_with(desc.skips, s->skips, s->row_count);
}

static void check_stream(const stream *s, bool crosses_rows) {
    rn_packets_desc desc = desc_of(s);
    check_decoding(s, desc);
    desc.offsets = array_of(RN_U64, s->row_count + 1, s->offsets);
    desc.skips = crosses_rows ? array_of(RN_U8, s->row_count, s->skips) : NULL;
    check_decoding(s, desc);
}

/* Also checks that no packet crosses a row. */
static void decode_plainly(const stream *s, const unsigned char *packets, const uint64_t *offsets) {
    const size_t element_bytes = s->form.element_bytes, row = s->form.row_elements;
    size_t at = 0, done = 0;
    for (size_t count = 0; done < s->form.element_count; done += count) {
        if (done % row == 0)
            assert_int_equal(offsets[done / row], at);
        const size_t header = packets[at++];
        count = header < 128 || s->form.format == RN_PACKETS_TGA ? header % 128 + 1 : 257 - header;
        assert_true(count <= 128 && done % row + count <= row);
        for (size_t i = 0; i < count; i++)
            if (memcmp(s->elements + (done + i) * element_bytes,
                       packets + at + (header < 128 ? i * element_bytes : 0), element_bytes) != 0)
                test_fail("element %zu is wrong", done + i);
        at += (header < 128 ? count : 1) * element_bytes;
    }
    assert_int_equal(done, s->form.element_count);
    assert_int_equal(offsets[s->row_count], at);
}

static size_t check_encoding(const stream *s) {
    rn_packets_desc desc = s->form;
    size_t size_bytes, expected_bytes;
    desc.elements = array_of(RN_U8, desc.element_count * desc.element_bytes, s->elements);
    ASSERT_OK(rn_packets_encode(&desc, &expected_bytes));
    desc.packets = array_of(RN_U8, rn_packets_bound(&desc), NULL);
    desc.offsets = array_of(RN_U64, s->row_count + 1, NULL);
    ASSERT_OK(rn_packets_encode(&desc, &size_bytes));
    assert_int_equal(size_bytes, expected_bytes);
    decode_plainly(s, contents(desc.packets), contents(desc.offsets));
    assert_unwritten_from(desc.packets, size_bytes);
    return size_bytes;
}

static const rn_packets_desc packbits = {.format = RN_PACKETS_PACKBITS, .element_bytes = 1};
static const rn_packets_desc tga = {.format = RN_PACKETS_TGA, .element_bytes = 3};

static rn_packets_desc sized(rn_packets_desc form, size_t element_count, size_t row_elements) {
    form.element_count = element_count;
    form.row_elements = row_elements;
    return form;
}

static void check_form(rn_packets_desc form) {
    static const size_t shapes[][2] = {{0, 1},       {1, 1},         {900, 1},      {5000, 50},
                                       {9000, 2048}, {90000, 40000}, {70000, 70000}};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        const stream s = make_stream(sized(form, shapes[i / 2][0], shapes[i / 2][1]), i % 2);
        check_stream(&s, i % 2);
        if (can_encode()) {
            check_index(&s, i % 2);
            check_encoding(&s);
        }
        release_all(NULL);
    }
}

static void streams_come_back(void **state) {
    (void)state;
    check_form(packbits);
    check_form(tga);
    for (uint32_t i = 0; is_wide && i < 8; i++)
        check_form((rn_packets_desc){.format = i % 2, .element_bytes = 1 + i / 2});
}

static void encoding_meets_its_bound_and_finds_runs(void **state) {
    (void)state;
    require_encoding();
    stream s = make_stream(sized(packbits, 3000, 1500), false);
    for (size_t i = 0; i < 3000; i++)
        s.elements[i] = (unsigned char)(i * 2 / 3);
    assert_int_equal(check_encoding(&s), rn_packets_bound(&s.form));
    memset(s.elements, 9, 3000);
    assert_int_equal(check_encoding(&s), 2 * 12 * 2);
    rn_packets_desc desc = s.form;
    desc.elements = array_of(RN_U8, 3000, s.elements);
    desc.packets = array_of(RN_U8, 47, NULL);
    assert_refused(rn_packets_encode(&desc, NULL), RN_ERROR_ARGUMENT, "a size of 48 is enough");
    assert_unwritten_from(desc.packets, 0);
    ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){.rank = 1}, &desc.packets));
    assert_refused(rn_packets_encode(&desc, NULL), RN_ERROR_ARGUMENT, "a size of 48 is enough");
    rn_buffer_release(desc.packets);
}

static void rows_with_sizes_lie_anywhere(void **state) {
    (void)state;
    rn_packets_desc desc = sized(packbits, 5, 3);
    desc.packets = array_of(RN_U8, 8, (unsigned char[]){1, 'x', 'y', 99, 128, 254, 'a', 99});
    desc.offsets = array_of(RN_U64, 2, (uint64_t[]){4, 0});
    desc.sizes = array_of(RN_U64, 2, (uint64_t[]){4, 3});
    desc.elements = array_of(RN_U8, 7, NULL);
    ASSERT_OK(rn_packets_decode(&desc));
    assert_starts_with(desc.elements, "aaaxy", 5);
    assert_unwritten_from(desc.elements, 5);
    desc.sizes = array_of(RN_U64, 2, (uint64_t[]){UINT64_MAX - 1, 3});
    assert_refused(rn_packets_decode(&desc), RN_ERROR_DATA, "entry 0 of the offset table");
}

/* Long rows take another path than short ones. */
static void check_damage(size_t row_elements) {
    const size_t total = 3 * row_elements;
    stream s = make_stream(sized(packbits, total, row_elements), false);
    rn_packets_desc desc = desc_of(&s);
    desc.packets = array_of(RN_U8, s.size_bytes - 1, s.packets);
    assert_refused(rn_packets_decode(&desc), RN_ERROR_DATA, "row 2 is truncated");
    desc.offsets = array_of(RN_U64, 4, NULL);
    if (can_encode())
        assert_refused(rn_packets_index(&desc, NULL), RN_ERROR_DATA, "row 2 is truncated");
    desc.offsets = array_of(RN_U64, 4, s.offsets);
    assert_refused(rn_packets_decode(&desc), RN_ERROR_DATA, "entry 2 of the offset table");

    memset(s.packets, 128, s.size_bytes);
    desc.packets = array_of(RN_U8, s.size_bytes, s.packets);
    assert_refused(rn_packets_decode(&desc), RN_ERROR_DATA, "row 0 is truncated");
    memset(s.packets, 130, s.size_bytes); /* runs of 127 */
    desc.packets = array_of(RN_U8, s.size_bytes, s.packets);
    assert_refused(rn_packets_decode(&desc), RN_ERROR_DATA, "row 0 has a packet that runs past");
    if (can_encode())
        assert_refused(rn_packets_index(&desc, NULL), RN_ERROR_DATA,
                       "row 0 has a packet that runs past");
    desc.offsets = NULL;
    assert_refused(rn_packets_decode(&desc), RN_ERROR_DATA, "row 2 has a packet that runs past");
    desc.packets = array_of(RN_U8, 4 * total, memset(memory(total, 4), 128, 4 * total));
    assert_refused(rn_packets_decode(&desc), RN_ERROR_DATA, "row 0 has more filler bytes");
    desc.packets = array_of(RN_U8, 0, NULL);
    assert_refused(rn_packets_decode(&desc), RN_ERROR_DATA, "row 0 is truncated");
}

static void damage_is_named(void **state) {
    (void)state;
    check_damage(500);
    check_damage(20000);
}

static void random_tables_stay_in_bounds(void **state) {
    (void)state;
    seeded random = {5};
    for (int trial = 0; trial < (is_wide ? 600 : 24); trial++) {
        const size_t row_elements = trial % 2 ? 9000 : 100;
        stream s = make_stream(sized(tga, 3 * row_elements, row_elements), true);
        s.offsets[seeded_below(&random, 4)] += seeded_awkward(&random, trial % 3 ? 8 : 64);
        seeded_fill(&random, s.skips, 3);
        seeded_fill(&random, s.packets + seeded_below(&random, (uint32_t)s.size_bytes), 1);
        rn_packets_desc desc = desc_of(&s);
        desc.offsets = array_of(RN_U64, 4, s.offsets);
        desc.skips = array_of(RN_U8, 3, s.skips);
        const rn_status status = rn_packets_decode(&desc);
        assert_true(status == RN_OK || status == RN_ERROR_DATA);
        release_all(NULL);
    }
}

int test_packets(void) {
    const struct CMUnitTest tests[] = {
        RLE_TEST(streams_come_back),
        RLE_TEST(encoding_meets_its_bound_and_finds_runs),
        RLE_TEST(rows_with_sizes_lie_anywhere),
        RLE_TEST(damage_is_named),
        RLE_TEST(random_tables_stay_in_bounds),
    };
    return test_run_group(device, "packets", tests, COUNT_OF(tests));
}
