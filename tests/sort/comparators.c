/* Sorts by the caller's order, and of inputs that are not plain arrays. */
#include "sort/fixture.h"

#include <string.h>

enum {
    MARK = 0x600d
};

typedef struct card {
    int32_t rank, mark, serial;
} card;

typedef struct record {
    int32_t rank, filling[11];
} record;

/* A comparator that sees anything but the input's elements leaves a trace. */
static const char source[] = "typedef struct { int rank, mark, serial; } card;\n"
                             "typedef struct { int rank, filling[11]; } record;\n"
                             "bool by_rank(card a, card b, global int *strays) {\n"
                             "    if (a.mark != 0x600d || b.mark != 0x600d) *strays = 1;\n"
                             "    return a.rank < b.rank;\n"
                             "}\n";

static card *deal(size_t count, uint32_t ranks) {
    card *cards = new_memory(count, sizeof *cards);
    seeded random = {count};
    for (size_t i = 0; i < count; i++)
        cards[i] = (card){(int32_t)seeded_below(&random, ranks) - 3, MARK, (int32_t)i};
    return cards;
}

/* By the int that each element starts with. */
static uint32_t *order_of(const void *array, size_t element_bytes, size_t count,
                          bool is_descending) {
    long double *ranks = new_memory(count, sizeof *ranks);
    for (size_t i = 0; i < count; i++)
        ranks[i] = number_at(RN_I32, array, i * element_bytes / sizeof(int32_t));
    return stable_order(ranks, count, is_descending);
}

static void structs_are_sorted_stably_and_padding_is_never_compared(void **state) {
    const size_t counts[] = {0, 1, 3, 33, 1000, 1281, 4097, 8192, 21001};
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        const size_t count = counts[i / 2];
        const card *cards = deal(count, i % 2 ? 7 : 100000);
        rn_buffer *hand = new_structs(sizeof *cards, count, cards);
        rn_buffer *serials = new_buffer(RN_U32, count, NULL), *strays = new_buffer(RN_I32, 1, NULL);
        ASSERT_OK(RN_SORT_PAIRS(RN_LET(RN_AS(hand, "card"), "global int *strays", strays),
                                rn_input_indices(device, count), hand, serials, .source = source,
                                .less = "by_rank(a, b, strays)", .is_descending = true));
        const uint32_t *order = order_of(cards, sizeof *cards, count, true);
        expect_contents(hand, in_order(cards, sizeof *cards, order, count), "cards");
        expect_contents(serials, order, "serials");
        expect_contents(strays, &(int32_t){0}, "strays");
        tidy_up(state);
    }
}

static void a_comparator_that_is_no_order_stays_in_bounds(void **state) {
    (void)state;
    enum {
        COUNT = 1200001
    };
    uint32_t *keys = new_memory(COUNT + 2, sizeof *keys);
    for (uint32_t i = 1; i <= COUNT; i++)
        keys[i] = i;
    rn_buffer *all = new_buffer(RN_U32, COUNT + 2, keys), *inside = new_slice(all, 1, COUNT);
    ASSERT_OK(RN_SORT(inside, inside, .less = "(a * 0x9e3779b9u ^ b * 0x85ebca6bu) >> 31"));
    keys = contents_of(all);
    assert_int_equal(keys[0] | keys[COUNT + 1], 0);
    for (uint32_t i = 1; i <= COUNT; i++)
        assert_in_range(keys[i], 1, COUNT);
}

static void large_structs_are_sorted_in_place(void **state) {
    (void)state;
    enum {
        COUNT = 9001
    };
    record *records = new_memory(COUNT, sizeof *records);
    seeded_fill(&(seeded){1}, (unsigned char *)records, COUNT * sizeof *records);
    for (size_t i = 0; i < COUNT; i++)
        records[i].rank %= 500;
    rn_buffer *file = new_structs(sizeof *records, COUNT, records);
    ASSERT_OK(RN_SORT(RN_AS(file, "record"), file, .source = source, .less = "a.rank < b.rank"));
    const uint32_t *order = order_of(records, sizeof *records, COUNT, false);
    expect_contents(file, in_order(records, sizeof *records, order, COUNT), "records");
}

static void structs_are_sorted_by_a_computed_key(void **state) {
    (void)state;
    enum {
        COUNT = 30000
    };
    const card *cards = deal(COUNT, 1000);
    rn_buffer *hand = new_structs(sizeof *cards, COUNT, cards);
    ASSERT_OK(RN_SORT_PAIRS(RN_MAP(RN_AS(hand, "card"), "x.rank * -0.5f"), hand, NULL, hand,
                            .source = source));
    const uint32_t *order = order_of(cards, sizeof *cards, COUNT, true);
    expect_contents(hand, in_order(cards, sizeof *cards, order, COUNT), "cards");
}

static void a_length_on_the_device_is_kept_to_also_in_a_sequence(void **state) {
    (void)state;
    enum {
        ROOM = 50000
    };
    int32_t *keys = new_memory(ROOM, sizeof *keys);
    rn_buffer *all = new_buffer(RN_I32, ROOM, NULL), *length = new_buffer(RN_U64, 1, NULL);
    rn_sequence *sequence = NULL;
    ASSERT_OK(rn_sequence_create(device, &sequence));
    ASSERT_OK(RN_SORT(RN_LIMIT(all, length), all, .queue = rn_sequence_queue(sequence)));
    const uint64_t counts[] = {30001, 0, 33, ROOM};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        seeded_fill(&(seeded){i}, (unsigned char *)keys, ROOM * sizeof *keys);
        ASSERT_OK(rn_buffer_write(NULL, all, 0, ROOM * sizeof *keys, keys));
        ASSERT_OK(rn_buffer_write(NULL, length, 0, sizeof counts[i], &counts[i]));
        ASSERT_OK(rn_sequence_run(NULL, sequence));
        const uint32_t *order = order_of(keys, sizeof *keys, counts[i], false);
        memcpy(keys, in_order(keys, sizeof *keys, order, counts[i]), counts[i] * sizeof *keys);
        expect_contents(all, keys, "keys");
    }
    rn_sequence_release(sequence);
}

static void outputs_may_be_converted_shifted_or_on_the_host(void **state) {
    (void)state;
    rn_buffer *all = new_buffer(RN_I32, 6, (int32_t[]){4, -2, 9, 0, 7, 100});
    float sorted[6];
    ASSERT_OK(RN_SORT(all, rn_output_host(sorted, RN_F32, sizeof *sorted, 6)));
    assert_memory_equal(sorted, ((float[]){-2, 0, 4, 7, 9, 100}), sizeof sorted);
    ASSERT_OK(RN_SORT(new_slice(all, 0, 5), new_slice(all, 1, 5)));
    expect_contents(all, (int32_t[]){4, -2, 0, 4, 7, 9}, "shifted");
    rn_buffer *other = new_buffer(RN_I32, 6, (int32_t[]){6, 5, 4, 3, 2, 1});
    ASSERT_OK(RN_SORT_PAIRS(other, all, all, other));
    expect_contents(all, (int32_t[]){1, 2, 3, 4, 5, 6}, "crossed keys");
    expect_contents(other, (int32_t[]){9, 7, 4, 0, -2, 4}, "crossed values");
}

static void mistakes_are_named(void **state) {
    (void)state;
    rn_buffer *ints = new_buffer(RN_I32, 4, (int32_t[]){4, 3, 2, 1}),
              *hand = new_structs(12, 4, NULL);
    expect_refusal(RN_SORT(hand, hand), "need `less`");
    expect_refusal(RN_SORT(ints, ints, .key_bits = 8), "unsigned");
    expect_refusal(RN_SORT(RN_MAP(ints, "-x"), ints, .key_bits = 8), "unsigned");
    expect_refusal(RN_SORT(RN_MAP(ints, "-x"), ints, .less = "a < c"), "less:");
    expect_refusal(RN_SORT(ints, new_slice(ints, 0, 3)), "has room for 3");
    expect_refusal(RN_SORT(RN_FILTER(ints, "x"), ints), "filters");
    expect_refusal(RN_SORT_PAIRS(ints, new_slice(hand, 0, 3), ints, hand), "3 values for 4");
    expect_refusal(RN_SORT_PAIRS(ints, ints, ints, ints), "overlaps");
    expect_contents(ints, (int32_t[]){4, 3, 2, 1}, "after refusals");
}

int run_comparator_tests(void) {
    const struct CMUnitTest comparators[] = {
        TEST(structs_are_sorted_stably_and_padding_is_never_compared),
    };
    return cmocka_run_group_tests(comparators, NULL, NULL);
}

int run_shape_tests(void) {
    const struct CMUnitTest shapes[] = {
        TEST(a_comparator_that_is_no_order_stays_in_bounds),
        TEST(large_structs_are_sorted_in_place),
        TEST(structs_are_sorted_by_a_computed_key),
        TEST(a_length_on_the_device_is_kept_to_also_in_a_sequence),
        TEST(outputs_may_be_converted_shifted_or_on_the_host),
        TEST(mistakes_are_named),
    };
    return cmocka_run_group_tests(shapes, NULL, NULL);
}
