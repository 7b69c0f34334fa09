/* Streams of differing shapes, sub-streams, and positions in them. */
#include "streams/fixture.h"
#include "streams/sample.h"

#include <string.h>

enum {
    SWEEP_CASES = 150
};

static uint32_t word_at(const sample *input, const sample *output, position instance) {
    uint32_t word = 0;
    memcpy(&word, sample_at(input, sample_resized(input, output, instance)), input->element_bytes);
    return word;
}

static void check_blend(rn_scalar scalar, const char *a_shape, const char *b_shape,
                        const char *r_shape) {
    sample *a = sample_of(scalar, 1, a_shape), *b = sample_of(scalar, 1, b_shape);
    sample *r = sample_of(scalar, 1, r_shape);
    LAUNCH(scalar == RN_U8 ? "blend_bytes" : "blend", a->arg, b->arg, r->arg);
    for (size_t i = 0; i < r->count; i++) {
        const position at = sample_position(r, i);
        memcpy(sample_nth(r, i), &(uint32_t){3 * word_at(a, r, at) + word_at(b, r, at)},
               r->element_bytes);
    }
    sample_check(r);
    sample_release_all();
}

static void check_positions(const char *a_shape, const char *r_shape) {
    sample *a = sample_of(RN_U32, 1, a_shape);
    sample *at = sample_of(RN_I32, 4, r_shape), *from = sample_of(RN_I32, 4, r_shape);
    LAUNCH("locate", a->arg, at->arg, from->arg);
    for (size_t i = 0; i < at->count; i++) {
        const position own = sample_position(at, i);
        for (uint32_t axis = 0; axis < RN_MAX_RANK; axis++) {
            (&NTH(int32_t, at, i))[axis] = (int32_t)own.at[axis] * 1001;
            (&NTH(int32_t, from, i))[axis] = (int32_t)sample_resized(a, at, own).at[axis];
        }
    }
    sample_check(at);
    sample_check(from);
    sample_release_all();
}

static void test_inputs_repeat_and_skip(void **state) {
    (void)state;
    check_blend(RN_U32, "150", "600", "300");
    check_blend(RN_U32, "70", "9x1", "9x70"); /* a row and a column */
    check_blend(RN_U32, "2x6x1x35", "4x1x10x1", "4x3x5x7");
    check_blend(RN_U8, "11x50x3", "11x50x1", "11x50x3");
    check_blend(RN_U8, "2x15", "4x80", "4x240");
    check_blend(RN_U8, "11x50x3", "3", "11x50x3");
    check_blend(RN_U8, "512x1040", "2048x4160", "1024x2080"); /* large enough for a GPU to widen */
}

static void test_sub_streams(void **state) {
    (void)state;
    check_blend(RN_U32, "30x200[3:20,7:150]", "17x143", "25x160[8:25,17:160]");
    check_blend(RN_U32, "9x9[0:9,4:5]", "9x1", "12x3[2:11,1:2]"); /* columns */
    check_blend(RN_U8, "4x5x6x70[1:3,2:5,0:6,3:68]", "3x1x1", "3x4x7x66[1:3,0:3,1:7,1:66]");
    check_blend(RN_U8, "1100x1088[5:1095,3:1084]", "1090x1081", "1100x1104[0:1090,21:1102]");
}

static void test_positions(void **state) {
    (void)state;
    check_positions("77", "77");
    check_positions("2x6x1x35", "5x4x6x8[1:5,0:3,1:6,1:8]");
}

static void test_parts_of_one_buffer(void **state) {
    (void)state;
    sample *image = sample_of(RN_U32, 1, "10x100");
    const rn_substream left = {.extent = {50}}, right = {.first = {50}};
    const rn_arg from = rn_arg_substream(image->arg.as.buffer, &left);
    const rn_arg to = rn_arg_substream(image->arg.as.buffer, &right);
    LAUNCH("blend", from, to, to);
    for (int64_t y = 0; y < 10; y++)
        for (int64_t x = 0; x < 50; x++)
            AT(uint32_t, image, x + 50, y) += 3 * AT(uint32_t, image, x, y);
    sample_check(image);
}

static void test_empty_outputs_run_nothing(void **state) {
    (void)state;
    check_blend(RN_U32, "0", "0", "0");
    check_blend(RN_U32, "4x6", "5", "3x0");
}

int run_shape_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_inputs_repeat_and_skip),
        cmocka_unit_test(test_sub_streams),
        cmocka_unit_test(test_positions),
        cmocka_unit_test(test_parts_of_one_buffer),
        cmocka_unit_test(test_empty_outputs_run_nothing),
    };
    return RUN_GROUP("stream shapes", tests);
}

static shape_name random_input(seeded *random, const size_t output[RN_MAX_RANK], uint32_t rank) {
    size_t extent[RN_MAX_RANK];
    for (uint32_t axis = 0; axis < rank; axis++) {
        size_t factor = seeded_chance(random, 50) ? 1 : 1 + seeded_below(random, 6);
        const bool is_larger = seeded_chance(random, 30);
        while (!is_larger && output[axis] % factor)
            factor++, factor = factor > output[axis] ? output[axis] : factor;
        extent[axis] = is_larger ? output[axis] * factor : output[axis] / factor;
    }
    return sample_name_shape(random, extent, rank);
}

static void test_random_shapes(void **state) {
    (void)state;
    seeded random = {11};
    for (uint32_t i = 0; i < SWEEP_CASES; i++) {
        const uint32_t rank = 1 + seeded_below(&random, RN_MAX_RANK);
        size_t extent[RN_MAX_RANK];
        for (uint32_t axis = 0; axis < rank; axis++)
            extent[axis] = 1 + seeded_below(&random, !axis && seeded_chance(&random, 60) ? 200 : 6);
        const shape_name a = random_input(&random, extent, rank),
                         b = random_input(&random, extent, rank);
        const shape_name r = sample_name_shape(&random, extent, rank);
        print_message("%s, %s -> %s\n", a.text, b.text, r.text);
        if (i % 3)
            check_blend(i % 3 == 1 ? RN_U8 : RN_U32, a.text, b.text, r.text);
        else
            check_positions(a.text, r.text);
    }
}

int run_shape_sweep(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_shapes)};
    return RUN_GROUP("random stream shapes", tests);
}
