/* Each form of stream parameter, on streams of one shape. */
#include "streams/fixture.h"
#include "streams/sample.h"

#include <math.h>
#include <string.h>

typedef struct particle {
    uint32_t place[3];
    uint16_t age;
    uint8_t marks[2];
} particle;

static sample *words(const char *shape) {
    return sample_of(RN_U32, 1, shape);
}

/* Indices that lie a little outside a stream too. */
static sample *indices(uint32_t components, const char *shape, uint32_t below) {
    sample *self = sample_of(RN_I32, components, shape);
    for (size_t i = 0; i < self->count * components; i++)
        ((int32_t *)self->bytes)[i] = (int32_t)(((uint32_t *)self->bytes)[i] % (below + 4)) - 2;
    sample_write(self);
    return self;
}

static void test_thirty_million_elements_in_place(void **state) {
    (void)state;
    sample *image = sample_of(RN_U8, 1, "30000001");
    LAUNCH("brighten", image->arg, 40, image->arg);
    for (size_t i = 0; i < image->count; i++)
        image->bytes[i] = (uint8_t)(image->bytes[i] > 215 ? 255 : image->bytes[i] + 40);
    sample_check(image);
}

static void test_twelve_outputs(void **state) {
    (void)state;
    sample *streams[13];
    rn_arg args[COUNT_OF(streams)];
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        args[i] = (streams[i] = words("3x5x7x11"))->arg;
    fixture_expect_launch(rn_kernel_launch(fixture_kernel("twelve"), NULL, args, COUNT_OF(args)));
    for (uint32_t r = 0; r < 12; r++) {
        for (size_t i = 0; i < streams[0]->count; i++) {
            const uint32_t a = NTH(uint32_t, streams[0], i);
            NTH(uint32_t, streams[r + 1], i) = r == 11 || (r == 10 && a & 1) ? 0 : a + r;
        }
        sample_check(streams[r + 1]);
    }
}

static void test_struct_and_vector_elements(void **state) {
    (void)state;
    const char *shape = "9x37";
    sample *p = sample_of_structs(sizeof(particle), shape), *colour = sample_of(RN_U8, 4, shape);
    sample *swapped = sample_of(RN_U8, 4, shape), *age = sample_of(RN_U16, 1, shape);
    const uint32_t gain[3] = {3, 5, 7};
    LAUNCH("advance", p->arg, colour->arg, rn_arg_bytes(gain, sizeof gain), p->arg, swapped->arg,
           age->arg);
    for (size_t i = 0; i < p->count; i++) {
        const particle old = NTH(particle, p, i);
        const uint8_t *c = sample_nth(colour, i);
        NTH(uint16_t, age, i) = (uint16_t)(old.age + 1);
        NTH(particle, p, i) = (particle){{old.place[0] * 3, old.place[1] * 5, old.place[2] * 7},
                                         NTH(uint16_t, age, i),
                                         {old.marks[1], old.marks[0]}};
        memcpy(sample_nth(swapped, i), (uint8_t[]){c[2], c[1], c[0], 0}, 4);
    }
    sample_check(p);
    sample_check(swapped);
    sample_check(age);
}

static void check_stencil(const char *input_shape, const char *output_shape) {
    sample *a = words(input_shape), *r = words(output_shape);
    LAUNCH("stencil", a->arg, r->arg);
    for (size_t i = 0; i < r->count; i++) {
        const int64_t x = sample_position(r, i).at[0], y = sample_position(r, i).at[1];
        NTH(uint32_t, r, i) = AT(uint32_t, a, x - 1, y) + 3 * AT(uint32_t, a, x + 2, y) +
                              5 * AT(uint32_t, a, x, y - 1) + 7 * AT(uint32_t, a, x + 1, y + 1);
    }
    sample_check(r);
}

static void test_gathers_clamp_at_every_edge(void **state) {
    (void)state;
    check_stencil("23x200", "23x200");
    check_stencil("7x3", "12x131");
    check_stencil("1", "4x4");
    check_stencil("40x100[3:20,5:90]", "30x120[9:26,1:86]");
    check_stencil("1024x1040", "1024x1040"); /* large enough for a GPU to widen rows */
}

static void test_stencils_need_no_gather_instructions(void **state) {
    (void)state;
    char *report = NULL;
    ASSERT_OK(rn_kernel_explain(fixture_kernel("stencil"), NULL, &report));
    assert_null(strstr(report, "gather:"));
    rn_text_free(report);
    ASSERT_OK(rn_kernel_explain(fixture_kernel("look_up"), NULL, &report));
    assert_non_null(strstr(report, "gather:"));
    rn_text_free(report);
}

static int64_t whole_part(float place) {
    return place >= 0 ? (int64_t)fminf(place, 1e9F) : -1;
}

static void test_gathers_take_any_index(void **state) {
    (void)state;
    sample *index = indices(1, "300", 50), *place = sample_of(RN_F32, 1, "300");
    sample *table = words("5x10"), *ps = sample_of_structs(sizeof(particle), "20");
    sample *r = sample_of(RN_U32, 4, "300");
    memcpy(index->bytes, (int32_t[]){INT32_MIN, INT32_MAX, 1 << 30, 259}, 4 * sizeof(int32_t));
    memcpy(place->bytes, (float[]){-0.5F, 0.99F, 7.5F, 1e30F, -1e30F, 3e9F}, 6 * sizeof(float));
    sample_write(index);
    sample_write(place);
    LAUNCH("look_up", index->arg, place->arg, table->arg, ps->arg, r->arg);
    const sample flat = {
        .extent = {50, 1, 1, 1}, .whole = {50}, .element_bytes = 4, .bytes = table->bytes};
    for (size_t i = 0; i < r->count; i++) {
        const int32_t at = NTH(int32_t, index, i);
        uint32_t *out = sample_nth(r, i);
        out[0] = AT(uint32_t, &flat, at) + AT(uint32_t, &flat, (uint32_t)at);
        out[1] = AT(uint32_t, &flat, (int64_t)at * (1 << 20));
        out[2] = AT(uint32_t, &flat, whole_part(NTH(float, place, i)));
        out[3] = AT(particle, ps, at)
                     .place[at < 0   ? 0
                            : at > 2 ? 2
                                     : at] +
                 AT(particle, ps, (int8_t)at).age;
    }
    sample_check(r);
}

static void test_gathers_of_rank_three_and_four(void **state) {
    (void)state;
    sample *index = indices(4, "500", 5), *a = words("4x5x6x7[1:4,0:4,2:6,1:6]");
    sample *b = words("3x4x5"), *r = words("500");
    LAUNCH("look_up_4d", index->arg, a->arg, b->arg, r->arg);
    for (size_t i = 0; i < r->count; i++) {
        const int32_t *at = sample_nth(index, i);
        NTH(uint32_t, r, i) =
            AT(uint32_t, a, at[0], at[1], at[2], at[3]) + 3 * AT(uint32_t, b, at[2], at[1], at[0]);
    }
    sample_check(r);
}

static void test_scatters_drop_what_is_out_of_range(void **state) {
    (void)state;
    sample *to = sample_of(RN_I32, 2, "200"), *a = sample_of(RN_U32, 2, "200");
    sample *r = sample_of(RN_U32, 2, "20x30[2:9,5:20]"), *marks = sample_of(RN_U8, 1, "11");
    for (int32_t i = 0; i < 200; i++) {
        const int32_t x = i * 7 % 200 % 20 - 2, y = i % 50 ? i * 7 % 200 / 20 - 1 : INT32_MIN + i;
        memcpy(sample_nth(to, (size_t)i), (int32_t[]){x, y}, 2 * sizeof x);
        if (x >= 0 && x < 15 && y >= 0 && y < 7)
            (&AT(uint32_t, r, x, y))[1] = NTH(uint32_t, a, (size_t)i);
        if (x >= 0 && x < 11)
            AT(uint8_t, marks, x) = 7;
    }
    sample_write(to);
    LAUNCH("permute", to->arg, a->arg, r->arg, marks->arg);
    sample_check(r);
    sample_check(marks);
}

static void test_a_lone_scatter_gives_the_instances(void **state) {
    (void)state;
    sample *r = words("101");
    LAUNCH("spread", r->arg);
    for (uint32_t i = 0; i < r->count; i += 2)
        NTH(uint32_t, r, i) = i / 2;
    sample_check(r);
}

static void test_kernels_call_kernels(void **state) {
    (void)state;
    sample *a = words("50"), *table = words("90"), *r = sample_of(RN_U32, 2, "100");
    LAUNCH("calls", a->arg, table->arg, r->arg);
    for (uint32_t i = 0; i < r->count; i++) {
        const uint32_t own = NTH(uint32_t, a, i / 2), tapped = AT(uint32_t, table, (int64_t)i - 1);
        uint32_t *out = sample_nth(r, i);
        out[0] = (tapped & 0xffff) + i + (own >> 16) + 3 * ((own & 0xffff) + i / 2);
        out[1] = tapped >> 16;
    }
    sample_check(r);
}

static void test_large_and_padded_elements(void **state) {
    (void)state;
    enum {
        TALLY_WORDS = 151
    };
    sample *a = sample_of_structs(TALLY_WORDS * sizeof(uint32_t), "70"),
           *r = sample_of_structs(a->element_bytes, "1");
    for (size_t i = 0; i < a->count; i++)
        NTH(uint32_t, a, i) = 1; /* the flag, and padding */
    sample_write(a);
    LAUNCH("merge", a->arg, r->arg);
    memcpy(r->bytes, a->bytes, r->element_bytes);
    for (size_t i = 1; i < a->count; i++)
        for (size_t k = 1; k < TALLY_WORDS; k++)
            (&NTH(uint32_t, r, 0))[k] += (&NTH(uint32_t, a, i))[k];
    sample_check(r);
}

static void test_longs_and_vectors_of_three(void **state) {
    (void)state;
    sample *a = sample_of(RN_I64, 1, "5x9"), *b = sample_of(RN_I16, 3, "5x9");
    LAUNCH("widths", a->arg, b->arg, a->arg, b->arg);
    for (size_t i = 0; i < a->count; i++) {
        int16_t *s = sample_nth(b, i);
        NTH(uint64_t, a, i) = NTH(uint64_t, a, i) * 3 + (uint64_t)s[2];
        memcpy(s, (int16_t[]){s[2], s[0], s[1], 0}, b->element_bytes);
    }
    sample_check(a);
    sample_check(b);
}

static void test_textures_can_be_sampled(void **state) {
    (void)state;
    sample *texels = sample_of(RN_U8, 4, "6x5"), *r = words("7x8");
    const rn_texture_desc desc = {.type = RN_CHANNEL_U8, .extent = {5, 6}, .data = texels->bytes};
    rn_texture *picture = NULL;
    ASSERT_OK(rn_texture_create(fixture_device, &desc, &picture));
    const rn_status status = RN_RUN(fixture_kernel("resample"), picture, (rn_sampler){0}, r->arg);
    rn_texture_release(picture);
    fixture_expect_launch(status);
    for (size_t i = 0; i < r->count; i++)
        NTH(uint32_t, r, i) =
            (&AT(uint8_t, texels, sample_position(r, i).at[1], sample_position(r, i).at[0]))[1];
    sample_check(r);
}

int run_form_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_thirty_million_elements_in_place),
        cmocka_unit_test(test_twelve_outputs),
        cmocka_unit_test(test_struct_and_vector_elements),
        cmocka_unit_test(test_large_and_padded_elements),
        cmocka_unit_test(test_longs_and_vectors_of_three),
        cmocka_unit_test(test_textures_can_be_sampled),
        cmocka_unit_test(test_gathers_clamp_at_every_edge),
        cmocka_unit_test(test_stencils_need_no_gather_instructions),
        cmocka_unit_test(test_gathers_take_any_index),
        cmocka_unit_test(test_gathers_of_rank_three_and_four),
        cmocka_unit_test(test_scatters_drop_what_is_out_of_range),
        cmocka_unit_test(test_a_lone_scatter_gives_the_instances),
        cmocka_unit_test(test_kernels_call_kernels),
    };
    return RUN_GROUP("stream forms", tests);
}
