/* What kernels read from textures and write to them, against plain C: every shape, format, filter
 * and edge, on textures so small that most positions are at an edge or past it. */
#include "runtime/fixture.h"
#include "runtime/texel_model.h"
#include "support/seeded.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    POINTS = 67,
    MAX_TEXTURE_BYTES = 5 * 4 * 3 * 16,
    PADDING_ARGS = 16,
    ORDER_COUNT = RN_ORDER_LUMINANCE + 1,
    TYPE_COUNT = RN_CHANNEL_U32 + 1,
};

typedef struct trial {
    seeded random;
    rn_program *program;
    bool is_known; /* the kernel is specialised for the format and the sampler */
    texel_model model;
    rn_texture *texture;
    rn_buffer *points, *colors;
    unsigned char bytes[MAX_TEXTURE_BYTES];
} trial;

static trial begin_trial(rn_texture_shape shape, bool is_known) {
    char define[16];
    snprintf(define, sizeof define, "SHAPE=%d", (int)shape);
    const rn_buffer_desc desc = {.element_bytes = 16, .extent = {POINTS}};
    return (trial){.random = {shape},
                   .program = fixture_program(fixture_device, "textures.cl", define),
                   .is_known = is_known,
                   .model.info.shape = shape,
                   .points = fixture_buffer(desc),
                   .colors = fixture_buffer(desc)};
}

static void end_trial(trial *self) {
    rn_texture_release(self->texture);
    rn_program_release(self->program);
}

static int stored_axes(rn_texture_shape shape) {
    return model_axes(shape) + (shape == RN_TEXTURE_1D_ARRAY || shape == RN_TEXTURE_2D_ARRAY);
}

static void make_texture(trial *self, rn_channel_order order, rn_channel_type type) {
    rn_texture_desc desc = {self->model.info.shape, order, type, .data = self->bytes};
    for (int axis = 0; axis < stored_axes(desc.shape); axis++)
        desc.extent[axis] = 1 + seeded_below(&self->random, (uint32_t)(5 - axis));
    seeded_fill(&self->random, self->bytes, sizeof self->bytes);
    /* Floats stay finite and below 2. */
    const size_t step = type == RN_CHANNEL_F32 ? 4 : type == RN_CHANNEL_F16 ? 2 : 0;
    for (size_t top = step - 1; step && top < sizeof self->bytes; top += step)
        self->bytes[top] =
            type == RN_CHANNEL_F32 ? (self->bytes[top] & 0x81) | 0x3e : self->bytes[top] & 0xbf;
    rn_texture_release(self->texture);
    ASSERT_OK(rn_texture_create(fixture_device, &desc, &self->texture));
    self->model = (texel_model){*rn_texture_describe(self->texture), self->bytes};
}

static void launch(trial *self, const char *verb, const rn_arg *own, size_t own_count) {
    char name[16];
    snprintf(name, sizeof name, "%s_%s", verb, self->is_known ? "known" : "any");
    rn_arg args[PADDING_ARGS + 8];
    size_t count = 0;
    while (!self->is_known && count < PADDING_ARGS)
        args[count++] = rn_arg_sampler((rn_sampler){0});
    memcpy(args + count, own, own_count * sizeof *own);
    ASSERT_OK(rn_kernel_launch(fixture_find(self->program, name), RN_GLOBAL(POINTS), args,
                               count + own_count));
}

/* Borders between texels are tried only where rounding and mirroring cannot move them. */
static float pick_coordinate(trial *self, rn_sampler sampler, int axis, bool is_integer) {
    const double size = (double)self->model.info.extent[axis % 3];
    const double reach = seeded_chance(&self->random, 80) ? 1 : 2 * size + 4;
    double position = floor(seeded_between(&self->random, -reach, size + reach));
    const bool wraps = sampler.edge == RN_EDGE_REPEAT || sampler.edge == RN_EDGE_MIRROR;
    if (!wraps && seeded_chance(&self->random, 3))
        position *= is_integer ? 1e8 : 1e11;
    if (is_integer)
        return (float)position;
    if (axis >= model_axes(self->model.info.shape))
        return (float)(position + seeded_below(&self->random, 4) / 4.0);
    if (sampler.is_normalized || sampler.edge == RN_EDGE_MIRROR || seeded_chance(&self->random, 80))
        position += seeded_between(&self->random, 0.01, 0.99);
    return (float)(sampler.is_normalized ? position / size : position);
}

/* The figures in docs/textures.md, with room for the rounding of the position. */
static double tolerance(const trial *self, rn_sampler sampler, double expected) {
    const rn_texture_info *info = &self->model.info;
    if (sampler.filter == RN_FILTER_NEAREST)
        return info->type <= RN_CHANNEL_SNORM16 && fabs(expected) != 1 ? fabs(expected) * 0x1.8p-23
                                                                       : 0;
    const bool may_use_hardware =
        rn_device_describe(fixture_device)->features & RN_FEATURE_FILTER_HARDWARE &&
        sampler.filter == RN_FILTER_LINEAR && info->shape == RN_TEXTURE_2D &&
        info->type == RN_CHANNEL_UNORM8;
    return may_use_hardware ? 1.5 / 255 : 2e-5;
}

static void check_reads(trial *self, rn_sampler sampler, bool is_integer) {
    const rn_texture_info *info = &self->model.info;
    const texel_class class = model_class(info->type);
    float points[POINTS][4];
    rn_color colors[POINTS];
    for (int i = 0; i < POINTS * 4; i++)
        points[i / 4][i % 4] = pick_coordinate(self, sampler, i % 4, is_integer);
    ASSERT_OK(rn_buffer_write(NULL, self->points, 0, sizeof points, points));
    launch(self, "read",
           RN_ARGS(self->texture, sampler, (int)class, is_integer, self->points, self->colors), 6);
    ASSERT_OK(rn_buffer_read(NULL, self->colors, 0, sizeof colors, colors));

    rn_sampler acting = sampler;
    acting.filter = is_integer || class != CLASS_FLOAT ? RN_FILTER_NEAREST : sampler.filter;
    acting.is_normalized &= !is_integer;
    for (int i = 0; i < POINTS; i++) {
        double expected[4];
        model_sample(&self->model, acting, points[i], expected);
        for (int c = 0; c < 4; c++) {
            const double got =
                (const double[]){colors[i].f[c], colors[i].i[c], colors[i].u[c]}[class];
            if (!(fabs(got - expected[c]) <= tolerance(self, acting, expected[c])))
                test_fail("shape %d of %zux%zux%zu, order %d, type %d, filter %d, edge %d, "
                          "normalised %d, integer %d: channel %d at %g,%g,%g is %.9g, not %.9g",
                          info->shape, info->extent[0], info->extent[1], info->extent[2],
                          info->order, info->type, sampler.filter, sampler.edge,
                          sampler.is_normalized, is_integer, c, points[i][0], points[i][1],
                          points[i][2], got, expected[c]);
        }
    }
}

static void pick_color(trial *self, rn_color *color) {
    static const float awkward[] = {0.5F,  -0.0F,    1,          -1,        65519,
                                    65520, 0x1p-25F, 0x1.002p0F, -INFINITY, NAN};
    const rn_channel_type type = self->model.info.type;
    const uint32_t choices = COUNT_OF(awkward) - (type == RN_CHANNEL_F16); /* NaN has many halves */
    for (int c = 0; c < 4; c++) {
        if (model_class(type) != CLASS_FLOAT)
            color->u[c] = (uint32_t)seeded_awkward(&self->random, 32);
        else if (seeded_chance(&self->random, 25))
            color->f[c] = awkward[seeded_below(&self->random, choices)];
        else
            color->f[c] = (float)seeded_between(&self->random, -1.2, 1.2);
    }
}

/* Points that are all different, in a box one texel larger than the texture on every side. */
static void check_writes(trial *self) {
    const rn_texture_info *info = &self->model.info;
    int32_t points[POINTS][4] = {{0}};
    rn_color colors[POINTS];
    const size_t first = seeded_below(&self->random, 2 * POINTS) * (info->extent[2] > 1);
    for (size_t i = 0; i < POINTS; i++) {
        size_t rest = first + i;
        for (int axis = 0; axis < stored_axes(info->shape); axis++) {
            const size_t period =
                axis + 1 < stored_axes(info->shape) ? info->extent[axis] + 2 : SIZE_MAX;
            points[i][axis] = (int32_t)(rest % period) - 1;
            rest /= period;
        }
        pick_color(self, &colors[i]);
        model_write(&self->model, points[i], &colors[i]);
    }
    ASSERT_OK(rn_buffer_write(NULL, self->points, 0, sizeof points, points));
    ASSERT_OK(rn_buffer_write(NULL, self->colors, 0, sizeof colors, colors));
    launch(self, "write",
           RN_ARGS(self->texture, (int)model_class(info->type), self->points, self->colors), 4);
    unsigned char bytes[MAX_TEXTURE_BYTES];
    ASSERT_OK(rn_texture_read(NULL, self->texture, NULL, bytes, NULL));
    if (memcmp(bytes, self->bytes,
               info->extent[0] * info->extent[1] * info->extent[2] * info->texel_bytes) != 0)
        test_fail("writes differ for shape %d, order %d, type %d", info->shape, info->order,
                  info->type);
}

static void every_format_filter_and_edge(void **state) {
    trial self = begin_trial(*(const rn_texture_shape *)*state, false);
    for (int format = 0; format < ORDER_COUNT * TYPE_COUNT; format++) {
        const rn_channel_order order = (rn_channel_order)(format / TYPE_COUNT);
        const rn_channel_type type = (rn_channel_type)(format % TYPE_COUNT);
        if (!rn_texel_bytes(order, type))
            continue;
        make_texture(&self, order, type);
        for (int i = 0; i < 3 * 5 * 2; i++) {
            const rn_sampler sampler = {(rn_filter)(i % 3), (rn_edge)(i % 5), i % 2};
            check_reads(&self, sampler, false);
            if (i < 5)
                check_reads(&self, sampler, true);
        }
        check_writes(&self);
    }
    end_trial(&self);
}

static void specialised_variants(void **state) {
    (void)state;
    static const struct {
        rn_channel_order order;
        rn_channel_type type;
        rn_sampler sampler;
    } cases[] = {
        {RN_ORDER_RGBA, RN_CHANNEL_UNORM8, {RN_FILTER_LINEAR, RN_EDGE_CLAMP, true}},
        {RN_ORDER_RGBA, RN_CHANNEL_F32, {RN_FILTER_NEAREST, RN_EDGE_BORDER, false}},
        {RN_ORDER_R, RN_CHANNEL_F16, {RN_FILTER_CUBIC, RN_EDGE_MIRROR, true}},
        {RN_ORDER_RG, RN_CHANNEL_I8, {RN_FILTER_NEAREST, RN_EDGE_REPEAT, true}},
    };
    trial self = begin_trial(RN_TEXTURE_2D, true);
    for (size_t i = 0; i < COUNT_OF(cases) * 8; i++) {
        make_texture(&self, cases[i / 8].order, cases[i / 8].type);
        check_reads(&self, cases[i / 8].sampler, i % 2);
        check_writes(&self);
    }
    end_trial(&self);
}

int run_texel_tests(void) {
    rn_texture_shape flat = RN_TEXTURE_2D;
    const struct CMUnitTest texels[] = {
        {"2D", every_format_filter_and_edge, NULL, NULL, &flat},
        cmocka_unit_test(specialised_variants),
    };
    return cmocka_run_group_tests(texels, NULL, NULL);
}

int run_shape_tests(void) {
    rn_texture_shape others[] = {RN_TEXTURE_1D, RN_TEXTURE_1D_ARRAY, RN_TEXTURE_2D_ARRAY,
                                 RN_TEXTURE_3D};
    const struct CMUnitTest shapes[] = {
        {"1D", every_format_filter_and_edge, NULL, NULL, &others[0]},
        {"1D array", every_format_filter_and_edge, NULL, NULL, &others[1]},
        {"2D array", every_format_filter_and_edge, NULL, NULL, &others[2]},
        {"3D", every_format_filter_and_edge, NULL, NULL, &others[3]},
    };
    return cmocka_run_group_tests(shapes, NULL, NULL);
}
