/* Brook's dialect: habits.br, whose numbers are all exact in floats. */
#include "streams/fixture.h"
#include "streams/sample.h"

#include <math.h>
#include <string.h>

static void test_shading_habits(void **state) {
    (void)state;
    sample *colour = sample_of(RN_F32, 4, "200"), *soft = sample_of(RN_F32, 4, "200");
    sample *picked = sample_of(RN_F32, 4, "200"), *whole = sample_of(RN_I32, 4, "200");
    LAUNCH("shade", colour->arg, soft->arg, picked->arg, whole->arg);
    for (size_t i = 0; i < colour->count; i++) {
        const float *c = sample_nth(colour, i), swapped[] = {c[0], c[1], c[3], c[2]};
        const int above = (c[0] > 0) + (c[1] > 0) + (c[2] > 0) + (c[3] > 0);
        const int32_t added[] = {1, above > 0, above == 4, (int32_t)c[3] % 3};
        for (size_t k = 0; k < 4; k++) {
            const float saturated = fminf(fmaxf(c[k] / 64, 0), 1),
                        fraction = c[k] / 4 - floorf(c[k] / 4);
            (&NTH(float, soft, i))[k] = (saturated + fraction) / 2 + fabsf(c[k]);
            (&NTH(float, picked, i))[k] = c[k] > 0 ? swapped[k] + c[0] / 2 : 4;
            (&NTH(int32_t, whole, i))[k] = (int32_t)(c[k] * 1.5F) + added[k];
        }
    }
    sample_check(soft);
    sample_check(picked);
    sample_check(whole);
}

static void test_float_indices_and_sized_gathers(void **state) {
    (void)state;
    sample *image = sample_of(RN_F32, 1, "9x150"), *taps = sample_of(RN_F32, 1, "3");
    sample *row = sample_of(RN_F32, 1, "150"), *r = sample_of(RN_F32, 1, "9x150");
    LAUNCH("smooth", image->arg, taps->arg, row->arg, r->arg);
    for (size_t i = 0; i < r->count; i++) {
        const int64_t x = sample_position(r, i).at[0], y = sample_position(r, i).at[1];
        float sum = 0;
        for (int64_t tap = 0; tap < 3; tap++)
            sum += AT(float, taps, tap) * AT(float, image, x + tap - 1, y);
        NTH(float, r, i) = sum + (AT(float, image, 0, x) + AT(float, image, x / 2, y / 2));
    }
    sample_check(r);
}

static void test_padding_is_written_as_zeros(void **state) {
    (void)state;
    sample *b = sample_of_structs(8 * sizeof(float), "33");
    sample *moved = sample_of_structs(8 * sizeof(float), "33");
    for (size_t i = 0; i < b->count; i++) {
        memcpy(sample_nth(b, i), (float[]){1, 2, 3, 9, (float)i + 1, 9, 9, 9}, b->element_bytes);
        memcpy(sample_nth(moved, i), (float[8]){(float)i + 1, 2 * (float)i + 2, 3 * (float)i + 3},
               b->element_bytes);
    }
    sample_write(b);
    LAUNCH("move", b->arg, moved->arg);
    sample_check(moved);
}

static void test_a_result_may_come_first(void **state) {
    (void)state;
    sample *n = sample_of(RN_F32, 4, "3"), *m = sample_of(RN_F32, 4, "1");
    memcpy(n->bytes, (float[]){1, 2, 3, 4, 0, 1, 1, 0, 2, 0, 1, 1}, 3 * n->element_bytes);
    sample_write(n);
    LAUNCH("multiply", m->arg, n->arg);
    memcpy(m->bytes, (float[]){5, 1, 11, 3}, m->element_bytes);
    sample_check(m);
}

static void test_iter_and_vout_are_refused_by_name(void **state) {
    (void)state;
    static const char *const kernels[][2] = {{"ramp", "error: 'iter' streams are not supported"},
                                             {"keep", "error: 'vout' streams are not supported"},
                                             {"keep_all", "'vout' streams"}};
    rn_program *program = fixture_program("habits.br");
    rn_kernel *kernel = NULL;
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        fixture_expect_failure(rn_program_find_kernel(program, kernels[i][0], &kernel),
                               RN_ERROR_SOURCE, kernels[i][1]);
    fixture_expect_failure(rn_program_find_kernel(program, "soften", &kernel), RN_ERROR_ARGUMENT,
                           "no kernel named");
}

static void test_errors_in_kernels_are_reported(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"kernel void k(iter float i<>, out float r<>) {}", "K.BR:1:15: error: 'iter'"},
        {"Attribute[GroupSize(64)] kernel void k(out float r[]) {}", "groups ('Attribute'"},
        {"#include \"mine.h\"\nkernel void k(out float r<>) { r = N; }", "may be in \"mine.h\""},
        {"int n; kernel void k(out float r<>) { r = n; }", "'n' is not declared"},
        {"kernel void k(out float4 r<>) { r = float4(1, 2); }", "4 components, but 2 are given"},
        {"kernel void k(float2 a<>, out float4 r<>) { r = a; }", "cannot convert 'float2'"},
        {"kernel void k(out float r<>) { r = lerp(1, 2); }", "'lerp' takes 3 arguments"},
        {"kernel void k(out float r<>) { r = 1; ", "at the end of the source"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rn_program *program = NULL;
        const rn_source source = {.name = "K.BR", .text = cases[i][0]};
        fixture_expect_failure(rn_program_create(NULL, &source, 1, &program), RN_ERROR_SOURCE,
                               cases[i][1]);
    }
}

int run_brook_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_shading_habits),
        cmocka_unit_test(test_float_indices_and_sized_gathers),
        cmocka_unit_test(test_padding_is_written_as_zeros),
        cmocka_unit_test(test_a_result_may_come_first),
        cmocka_unit_test(test_iter_and_vout_are_refused_by_name),
        cmocka_unit_test(test_errors_in_kernels_are_reported),
    };
    return RUN_GROUP("Brook", tests);
}
