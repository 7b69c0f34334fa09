/* The examples of algorithms.md and sorting.md. */
#include "docs/fixture.h"

#include <math.h>

static void reductions(void **state) {
    (void)state;
    rn_buffer *prices = LIST(RN_F32, float, 10, 200, 90);
#include "algorithms.md/algorithms"
    assert_true(total == 300 && dearest == 200 * 1.2f);
}

static void fused_steps(void **state) {
    (void)state;
    rn_buffer *a = LIST(RN_F32, float, 1, 2, 3), *b = LIST(RN_F32, float, 4, 5, 6);
    rn_buffer *prices = LIST(RN_F32, float, 10, NAN, 200, 90, NAN);
    rn_buffer *positions = BUFFER(RN_U64, .extent = {5}), *row_sums = BUFFER(RN_F32, .extent = {2});
    rn_buffer *matrix = LIST(RN_F32, float, 1, 2, 3, 4, 5, 6);
    const int w = 3;
    float dot = 0, limit = 50;
    uint64_t count = 0;
#include "algorithms.md/inputs-and-fusion"
    assert_true(dot == 32);
    assert_int_equal(count, 2);
    EXPECT(positions, uint64_t, 1, 4, 0);
    EXPECT(row_sums, float, 6, 15);
}

static void a_scan_of_structs(void **state) {
    (void)state;
    typedef struct line {
        float scale, shift;
    } line;
    rn_buffer *lines = LIST(RN_UNTYPED, line, {2, 1}, {3, 4}, {-1, 0});
    rn_buffer *composed = BUFFER(.element_bytes = sizeof(line), .extent = {3});
#include "algorithms.md/outputs-and-types"
    EXPECT(composed, line, {2, 1}, {6, 7}, {-6, -7});
}

static void a_vector_keeps_its_size(void **state) {
    (void)state;
    rn_device *device = tested_device;
    rn_buffer *prices = LIST(RN_F32, float, 10, 200, 90, 150), *view = NULL;
    uint64_t count = 0;
#include "algorithms.md/staying-on-the-device"
    assert_int_equal(count, 2);
    ASSERT_OK(rn_vector_view(NULL, kept, &view));
    EXPECT(view, float, 200, 350);
}

static void sorts_searches_and_a_histogram(void **state) {
    (void)state;
    typedef struct pair {
        int32_t first, second;
    } pair;
    const char *types = "typedef struct { int name, depth; } body;"
                        "typedef struct { int suit, rank; } card;";
    const size_t n = 3;
    rn_device *device = tested_device;
    rn_buffer *prices = LIST(RN_F32, float, 10, 200, 90), *depths = LIST(RN_F32, float, 3, 1, 2);
    rn_buffer *ids = LIST(RN_U32, uint32_t, 7, 8, 9), *order = BUFFER(RN_U32, .extent = {n});
    rn_buffer *bodies = LIST(RN_UNTYPED, pair, {0, 5}, {1, -2}, {2, 3});
    rn_buffer *cards = LIST(RN_UNTYPED, pair, {2, 1}, {1, 9}, {1, 4});
    rn_buffer *sorted = LIST(RN_I32, int32_t, 1, 3, 3, 8), *needles = LIST(RN_I32, int32_t, 3, 9);
    rn_buffer *positions = BUFFER(RN_U64, .extent = {2}), *counts = BUFFER(RN_U32, .extent = {3});
    rn_buffer *pixels = LIST(RN_U8, uint8_t, 0, 2, 1, 2, 0);
#include "sorting.md/sorting-searching-and-histograms"
    EXPECT(prices, float, 200, 90, 10);
    EXPECT(order, uint32_t, 1, 2, 0);
    EXPECT(depths, float, 1, 2, 3);
    EXPECT(ids, uint32_t, 8, 9, 7);
    EXPECT(bodies, pair, {1, -2}, {2, 3}, {0, 5});
    EXPECT(cards, pair, {1, 4}, {1, 9}, {2, 1});
    EXPECT(positions, uint64_t, 1, 4);
    EXPECT(counts, uint32_t, 0, 1, 2);
}

int run_algorithm_examples(void) {
    const struct CMUnitTest algorithms[] = {
        EXAMPLE(reductions),
        EXAMPLE(fused_steps),
        EXAMPLE(a_scan_of_structs),
        EXAMPLE(a_vector_keeps_its_size),
        EXAMPLE(sorts_searches_and_a_histogram),
    };
    return cmocka_run_group_tests(algorithms, NULL, NULL);
}
