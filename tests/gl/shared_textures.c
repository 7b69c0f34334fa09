/* Textures that a program's own context shares with Runnel, against ordinary ones. */
#include "gl/fixture.h"
#include "support/seeded.h"

#include <EGL/egl.h>
#include <GLES3/gl31.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <GLES2/gl2ext.h> /* needs the types above */

enum {
    WIDTH = 7,
    HEIGHT = 5,
    TEXELS = WIDTH * HEIGHT,
    ITEMS = (WIDTH + 2) * (HEIGHT + 2),
    UNKNOWING_ARGS = 16,
    LARGE_SIDE = 1024,
};

#define ASSERT_FAILS(expected, phrase, ...)                                                        \
    do {                                                                                           \
        assert_int_equal(__VA_ARGS__, expected);                                                   \
        fixture_expect_phrase(phrase);                                                             \
    } while (0)

typedef struct format {
    rn_texture_desc desc;
    GLenum internal, layout, type;
} format;

typedef struct picture {
    uint32_t pixels[TEXELS];
} picture;

static const format RGBA8 = {{.extent = {WIDTH, HEIGHT}}, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};

static rn_device *device;
static rn_program *program;
static seeded random_bits;

/* What the running test has made. */
static rn_texture *textures[16];
static rn_buffer *buffers[4];
static size_t texture_count, buffer_count;

static int open_device(void **state) {
    if (fixture_make_context(state))
        return 1;
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    ASSERT_OK(rn_device_wrap_gl(eglGetCurrentDisplay(), eglGetCurrentContext(), &device));
    program = fixture_load(device, "shared_textures.cl");
    return 0;
}

static int release_objects(void **state) {
    (void)state;
    while (texture_count)
        rn_texture_release(textures[--texture_count]);
    while (buffer_count)
        rn_buffer_release(buffers[--buffer_count]);
    return glGetError() != GL_NO_ERROR;
}

static int close_device(void **state) {
    release_objects(state);
    rn_program_release(program);
    rn_device_release(device);
    return fixture_destroy_context(state);
}

static rn_kernel *kernel_named(const char *name) {
    rn_kernel *kernel = NULL;
    ASSERT_OK(rn_program_find_kernel(program, name, &kernel));
    return kernel;
}

static rn_buffer *new_buffer(rn_buffer_desc desc) {
    ASSERT_OK(rn_buffer_create(device, &desc, &buffers[buffer_count]));
    return buffers[buffer_count++];
}

static rn_texture *new_texture(rn_texture_desc desc, const void *texels) {
    desc.data = texels;
    ASSERT_OK(rn_texture_create(device, &desc, &textures[texture_count]));
    return textures[texture_count++];
}

static rn_status try_wrap(GLuint name, rn_texture_desc desc) {
    glFinish();
    return rn_texture_wrap_gl(device, name, &desc, &textures[texture_count++]);
}

static rn_texture *wrap(GLuint name, const format *form) {
    ASSERT_OK(try_wrap(name, form->desc));
    return textures[texture_count - 1];
}

static GLuint bind_new(GLenum target) {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(target, name);
    return name;
}

static void upload(GLuint name, const format *form, const void *texels) {
    glBindTexture(GL_TEXTURE_2D, name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)form->desc.extent[0],
                    (GLsizei)form->desc.extent[1], form->layout, form->type, texels);
    glFinish();
}

/* It is left bound, with OpenGL's default filters. */
static GLuint own_texture(const format *form, const void *texels) {
    const GLuint name = bind_new(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, form->internal, (GLsizei)form->desc.extent[0],
                   (GLsizei)form->desc.extent[1]);
    upload(name, form, texels);
    return name;
}

static void set_filters(GLuint name, GLint filter) {
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glFinish();
}

/* As the program's own context sees them, once Runnel has finished. */
static void expect_pixels(GLuint name, const format *form, const uint32_t *expected) {
    ASSERT_OK(rn_queue_finish(rn_device_queue(device)));
    const size_t *extent = form->desc.extent;
    uint32_t *pixels = test_zeroed(extent[0] * extent[1], sizeof *pixels);
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name, 0);
    glReadPixels(0, 0, (GLsizei)extent[0], (GLsizei)extent[1], GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glDeleteFramebuffers(1, &framebuffer);
    assert_int_equal(memcmp(pixels, expected, extent[0] * extent[1] * sizeof *pixels), 0);
    free(pixels);
}

static picture random_picture(void) {
    picture made;
    seeded_fill(&random_bits, (unsigned char *)made.pixels, sizeof made);
    return made;
}

static picture inverse_of(picture given) {
    for (int i = 0; i < TEXELS; i++)
        given.pixels[i] = ~given.pixels[i];
    return given;
}

static rn_status invert(rn_queue *queue, rn_texture *from, rn_texture *to) {
    const size_t *extent = rn_texture_describe(to)->extent;
    const rn_launch_desc desc = {.global_size = {extent[0], extent[1]}, .queue = queue};
    return RN_LAUNCH(kernel_named("invert"), &desc, from, to);
}

/* Every format. */

typedef struct outcome {
    rn_color seen[2 * ITEMS];
    unsigned char written[TEXELS * sizeof(rn_color)];
} outcome;

static int class_of(rn_channel_type type) {
    return type >= RN_CHANNEL_U8 ? 2 : type >= RN_CHANNEL_I8;
}

/* Floats stay finite, and a signed normalised channel has one code for -1. */
static void pick_texels(const rn_texture_desc *desc, unsigned char *bytes, size_t size_bytes) {
    seeded_fill(&random_bits, bytes, size_bytes);
    const size_t step = rn_texel_bytes(RN_ORDER_R, desc->type);
    for (size_t top = step - 1; top < size_bytes; top += step)
        if (desc->type == RN_CHANNEL_F32)
            bytes[top] = (bytes[top] & 0x81) | 0x3e;
        else if (desc->type == RN_CHANNEL_F16)
            bytes[top] &= 0xbf;
        else if (desc->type == RN_CHANNEL_SNORM8 || desc->type == RN_CHANNEL_SNORM16)
            bytes[top] = bytes[top] == 0x80 ? 0x81 : bytes[top];
}

static rn_buffer *pick_colors(rn_channel_type type) {
    rn_color colors[ITEMS];
    for (int i = 0; i < 4 * ITEMS; i++)
        if (class_of(type))
            colors[i / 4].u[i % 4] = (uint32_t)seeded_awkward(&random_bits, 32);
        else
            colors[i / 4].f[i % 4] = (float)seeded_between(&random_bits, -1.2, 1.2);
    return new_buffer((rn_buffer_desc){.extent = {sizeof colors}, .data = colors});
}

static outcome exchange(bool is_known, rn_texture *from, rn_texture *to, rn_buffer *colors) {
    outcome got = {0};
    rn_buffer *seen = new_buffer((rn_buffer_desc){.extent = {sizeof got.seen}});
    const rn_arg *own = RN_ARGS(from, to, class_of(rn_texture_describe(to)->type), colors, seen);
    rn_arg args[UNKNOWING_ARGS + 5];
    size_t count = 0;
    while (!is_known && count < UNKNOWING_ARGS)
        args[count++] = rn_arg_sampler((rn_sampler){0});
    memcpy(args + count, own, 5 * sizeof *own);
    ASSERT_OK(rn_kernel_launch(kernel_named(is_known ? "exchange_known" : "exchange_any"),
                               RN_GLOBAL(WIDTH + 2, HEIGHT + 2), args, count + 5));
    ASSERT_OK(rn_buffer_read(NULL, seen, 0, sizeof got.seen, got.seen));
    ASSERT_OK(rn_texture_read(NULL, to, NULL, got.written, NULL));
    return got;
}

static void expect_same(const format *form, const char *way, outcome got, const outcome *wanted) {
    const bool has_hardware = form->desc.type == RN_CHANNEL_UNORM8 &&
                              rn_device_describe(device)->features & RN_FEATURE_FILTER_HARDWARE;
    for (int i = 0; i < 2 * ITEMS * 4; i++) {
        const rn_color *own = &got.seen[i / 4], *other = &wanted->seen[i / 4];
        if (has_hardware && i / 4 % 2 ? !(fabsf(own->f[i % 4] - other->f[i % 4]) <= 1.5F / 255)
                                      : own->u[i % 4] != other->u[i % 4])
            test_fail("format 0x%x, %s: word %d of the reads is 0x%x, not 0x%x", form->internal,
                      way, i, own->u[i % 4], other->u[i % 4]);
    }
    if (memcmp(got.written, wanted->written, sizeof got.written) != 0)
        test_fail("format 0x%x, %s: the writes differ", form->internal, way);
}

static void check_format(const format *form) {
    unsigned char texels[TEXELS * sizeof(rn_color)];
    pick_texels(&form->desc, texels, sizeof texels);
    rn_buffer *colors = pick_colors(form->desc.type);
    const outcome wanted =
        exchange(false, new_texture(form->desc, texels), new_texture(form->desc, texels), colors);

    rn_texture *from = wrap(own_texture(form, texels), form);
    const GLuint target = own_texture(form, texels);
    set_filters(target, GL_NEAREST);
    expect_same(form, "in place", exchange(true, from, wrap(target, form), colors), &wanted);

    rn_texture *named = new_texture(form->desc, texels);
    ASSERT_OK(rn_texture_gl_name(named, &(uint32_t){0}));
    expect_same(form, "through copies", exchange(false, from, named, colors), &wanted);
}

#define SIZED(suffix) GL_R##suffix, GL_RG##suffix, GL_RGBA##suffix

static void every_format_gives_what_an_ordinary_texture_does(void **state) {
    static const GLenum types[][4] = {[RN_CHANNEL_UNORM8] = {SIZED(8), GL_UNSIGNED_BYTE},
                                      {SIZED(16_EXT), GL_UNSIGNED_SHORT},
                                      {SIZED(8_SNORM), GL_BYTE},
                                      {SIZED(16_SNORM_EXT), GL_SHORT},
                                      {SIZED(16F), GL_HALF_FLOAT},
                                      {SIZED(32F), GL_FLOAT},
                                      {SIZED(8I), GL_BYTE},
                                      {SIZED(16I), GL_SHORT},
                                      {SIZED(32I), GL_INT},
                                      {SIZED(8UI), GL_UNSIGNED_BYTE},
                                      {SIZED(16UI), GL_UNSIGNED_SHORT},
                                      {SIZED(32UI), GL_UNSIGNED_INT}};
    static const struct {
        rn_channel_order order;
        GLenum layouts[2];
    } orders[] = {{RN_ORDER_R, {GL_RED, GL_RED_INTEGER}},
                  {RN_ORDER_RG, {GL_RG, GL_RG_INTEGER}},
                  {RN_ORDER_RGBA, {GL_RGBA, GL_RGBA_INTEGER}}};
    for (rn_channel_type type = 0; type < COUNT_OF(types); type++)
        for (size_t i = 0; i < COUNT_OF(orders); i++) {
            check_format(
                &(format){{RN_TEXTURE_2D, orders[i].order, type, .extent = {WIDTH, HEIGHT}},
                          types[type][i],
                          orders[i].layouts[class_of(type) != 0],
                          types[type][3]});
            assert_int_equal(release_objects(state), 0);
            rn_program_release(program); /* a kernel has few variants */
            program = fixture_load(device, "shared_textures.cl");
        }
}

/* Each way of use. */

/* In the share group, so Runnel's count too. Names are small numbers on every driver tried. */
static int count_large_buffers(void) {
    int count = 0;
    for (GLuint name = 1; name < 4096; name++) {
        if (!glIsBuffer(name))
            continue;
        GLint size_bytes = 0;
        glBindBuffer(GL_COPY_READ_BUFFER, name);
        glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size_bytes);
        count += size_bytes >= LARGE_SIDE * LARGE_SIDE;
    }
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
    return count;
}

static void kernels_make_no_copy(void **state) {
    (void)state;
    format large = RGBA8;
    large.desc.extent[0] = large.desc.extent[1] = LARGE_SIDE;
    const size_t count = (size_t)LARGE_SIDE * LARGE_SIDE;
    uint32_t *pixels = test_zeroed(count, sizeof *pixels);
    const GLuint painted = own_texture(&large, pixels), inverted = own_texture(&large, pixels);
    seeded_fill(&random_bits, (unsigned char *)pixels, count * sizeof *pixels);
    rn_buffer *given = new_buffer((rn_buffer_desc){RN_U32, .extent = {count}, .data = pixels});
    rn_texture *first = wrap(painted, &large);
    ASSERT_OK(
        RN_LAUNCH(kernel_named("paint_odd"), RN_GLOBAL(LARGE_SIDE, LARGE_SIDE), given, first));
    ASSERT_OK(invert(NULL, first, wrap(inverted, &large)));
    for (size_t i = 0; i < count; i++)
        pixels[i] = ~(pixels[i] & 1 ? pixels[i] : 0);
    expect_pixels(inverted, &large, pixels);
    free(pixels);
    assert_int_equal(count_large_buffers(), 1); /* `given` */
}

/* This one is not even complete, since its filter asks for mipmaps. */
static void mutable_storage_is_read_and_written(void **state) {
    (void)state;
    const picture given = random_picture();
    const GLuint name = bind_new(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 given.pixels);
    rn_texture *own = wrap(name, &RGBA8), *other = new_texture(RGBA8.desc, NULL);
    ASSERT_OK(invert(NULL, own, other));
    ASSERT_OK(rn_queue_finish(rn_device_queue(device)));
    upload(name, &RGBA8, random_picture().pixels);
    ASSERT_OK(invert(NULL, other, own));
    expect_pixels(name, &RGBA8, given.pixels);

    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
    glFinish();
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "a base level", invert(NULL, own, other));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glFinish();
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "1 x 1 texels", invert(NULL, other, own));
}

static void one_texture_may_be_two_arguments(void **state) {
    (void)state;
    const picture given = random_picture();
    const GLuint name = own_texture(&RGBA8, given.pixels);
    rn_texture *texture = wrap(name, &RGBA8);
    ASSERT_OK(invert(NULL, texture, texture));
    expect_pixels(name, &RGBA8, inverse_of(given).pixels);
}

static void a_kernel_may_have_more_textures_than_slots(void **state) {
    (void)state;
    picture pictures[10];
    GLuint names[COUNT_OF(pictures)];
    rn_arg args[COUNT_OF(pictures)];
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        pictures[i] = random_picture();
        names[i] = own_texture(&RGBA8, pictures[i].pixels);
        args[i] = rn_arg_texture(wrap(names[i], &RGBA8));
    }
    ASSERT_OK(rn_kernel_launch(kernel_named("reverse_five"), RN_GLOBAL(WIDTH, HEIGHT), args,
                               COUNT_OF(args)));
    for (size_t i = 0; i < 5; i++)
        expect_pixels(names[9 - i], &RGBA8, pictures[i].pixels);
}

static void both_modes_see_each_change(void **state) {
    (void)state;
    const GLuint name = own_texture(&RGBA8, random_picture().pixels);
    rn_texture *texture = wrap(name, &RGBA8);
    rn_buffer *pixels =
        new_buffer((rn_buffer_desc){RN_U8, .components = 4, .extent = {WIDTH, HEIGHT}});
    for (int frame = 0; frame < 4; frame++) {
        const picture given = random_picture();
        upload(name, &RGBA8, given.pixels);
        const rn_launch_desc desc = {.mode = frame < 2 ? RN_MODE_FRAGMENT : RN_MODE_COMPUTE};
        ASSERT_OK(RN_LAUNCH(kernel_named("unpack"), &desc, texture, pixels));
        fixture_expect_bytes(pixels, given.pixels);
    }
}

static void transfers_keep_to_their_regions(void **state) {
    (void)state;
    picture expected = random_picture();
    const GLuint name = own_texture(&RGBA8, expected.pixels);
    rn_texture *texture = wrap(name, &RGBA8);
    const rn_region filled = {{1, 1}, {2, 3, 1}}, written = {{5, 0}, {1, 2, 1}};
    ASSERT_OK(rn_texture_fill(NULL, texture, &filled, &(rn_color){{1, 0, 0, 1}}));
    ASSERT_OK(rn_texture_write(NULL, texture, &written, (uint32_t[]){11, 22}, NULL));
    ASSERT_OK(rn_texture_copy(NULL, texture, (size_t[3]){6, 3}, texture, &written));
    for (int i = 0; i < 6; i++)
        expected.pixels[(1 + i / 2) * WIDTH + 1 + i % 2] = 0xff0000ff;
    expected.pixels[5] = expected.pixels[3 * WIDTH + 6] = 11;
    expected.pixels[WIDTH + 5] = expected.pixels[4 * WIDTH + 6] = 22;
    expect_pixels(name, &RGBA8, expected.pixels);

    expected = random_picture();
    upload(name, &RGBA8, expected.pixels);
    rn_buffer *row = new_buffer((rn_buffer_desc){RN_U32, .extent = {WIDTH}});
    ASSERT_OK(
        rn_texture_copy_to_buffer(NULL, texture, &(rn_region){{0, 2}, {WIDTH, 1, 1}}, row, NULL));
    fixture_expect_bytes(row, &expected.pixels[2 * WIDTH]);
}

/* The sequence has code from before either texture was shared. */
static void a_name_shows_the_texture_from_then_on(void **state) {
    (void)state;
    picture given = random_picture();
    rn_texture *from = new_texture(RGBA8.desc, given.pixels), *to = new_texture(RGBA8.desc, NULL);
    rn_sequence *sequence = NULL;
    ASSERT_OK(rn_sequence_create(device, &sequence));
    ASSERT_OK(invert(rn_sequence_queue(sequence), from, to));
    uint32_t source = 0, target = 0, again = 0;
    ASSERT_OK(rn_texture_gl_name(from, &source));
    ASSERT_OK(rn_texture_gl_name(to, &target));
    ASSERT_OK(rn_texture_gl_name(to, &again));
    assert_int_equal(again, target);
    expect_pixels(source, &RGBA8, given.pixels);
    for (int frame = 0; frame < 4; frame++) {
        given = random_picture();
        upload(source, &RGBA8, given.pixels);
        ASSERT_OK(frame % 2 ? invert(NULL, from, to) : rn_sequence_run(NULL, sequence));
        expect_pixels(target, &RGBA8, inverse_of(given).pixels);
    }
    rn_sequence_release(sequence);
}

static void each_side_deletes_its_own(void **state) {
    const GLuint own = own_texture(&RGBA8, random_picture().pixels);
    uint32_t given = 0;
    wrap(own, &RGBA8);
    ASSERT_OK(rn_texture_gl_name(new_texture(RGBA8.desc, NULL), &given));
    assert_true(glIsTexture(given));
    release_objects(state);
    assert_true(glIsTexture(own));
    assert_false(glIsTexture(given));
}

/* Wrong use. */

static void a_wrong_texture_is_refused(void **state) {
    (void)state;
    const rn_texture_desc right = RGBA8.desc;
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "is zero", try_wrap(0, right));
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "names no texture", try_wrap(1 << 30, right));
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "no GL_TEXTURE_2D", try_wrap(bind_new(GL_TEXTURE_3D), right));
    const GLuint srgb = bind_new(GL_TEXTURE_2D);
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "0 x 0 texels", try_wrap(srgb, right));
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_SRGB8_ALPHA8, WIDTH, HEIGHT);
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "0x8c43, not GL_RGBA8", try_wrap(srgb, right));

    const GLuint name = own_texture(&RGBA8, random_picture().pixels);
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "7 x 5 texels, not 5 x 7",
                 try_wrap(name, (rn_texture_desc){.extent = {HEIGHT, WIDTH}}));
    ASSERT_FAILS(
        RN_ERROR_ARGUMENT, "not GL_RGBA8UI",
        try_wrap(name, (rn_texture_desc){.type = RN_CHANNEL_U8, .extent = {WIDTH, HEIGHT}}));
    ASSERT_FAILS(
        RN_ERROR_UNSUPPORTED, "R, RG or RGBA",
        try_wrap(name, (rn_texture_desc){.order = RN_ORDER_BGRA, .extent = {WIDTH, HEIGHT}}));
    ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "only a 2D texture",
                 try_wrap(name, (rn_texture_desc){RN_TEXTURE_1D, .extent = {WIDTH}}));
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "neither",
                 try_wrap(name, (rn_texture_desc){.extent = {1, 1}, .data = "rgba"}));
    wrap(name, &RGBA8);
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "already", try_wrap(name, right));

    rn_texture_desc in_buffer = right;
    in_buffer.buffer = new_buffer((rn_buffer_desc){RN_U32, .extent = {TEXELS}});
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "caller's `buffer`",
                 rn_texture_gl_name(new_texture(in_buffer, NULL), &(uint32_t){0}));
}

static void a_later_change_is_noticed(void **state) {
    (void)state;
    const format integers = {{.type = RN_CHANNEL_U8, .extent = {WIDTH, HEIGHT}},
                             GL_RGBA8UI,
                             GL_RGBA_INTEGER,
                             GL_UNSIGNED_BYTE};
    const GLuint name = own_texture(&integers, random_picture().pixels);
    set_filters(name, GL_NEAREST);
    rn_texture *texture = wrap(name, &integers), *other = new_texture(RGBA8.desc, NULL);
    set_filters(name, GL_LINEAR);
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "needs nearest filters", invert(NULL, other, texture));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_A, GL_ONE);
    glFinish();
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "a swizzle", invert(NULL, texture, other));
    glDeleteTextures(1, &name);
    glFinish();
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "names no texture",
                 rn_texture_read(NULL, texture, NULL, &(picture){0}, NULL));
}

static void a_wrong_device_is_refused(void **state) {
    (void)state;
    const GLuint name = own_texture(&RGBA8, random_picture().pixels);
    rn_texture *texture = NULL;
    ASSERT_FAILS(RN_ERROR_ARGUMENT, "rn_device_wrap_gl()",
                 rn_texture_wrap_gl(fixture_device, name, &RGBA8.desc, &texture));
    rn_device *cpu = NULL;
    ASSERT_OK(rn_device_open("cpu", &cpu));
    ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "no OpenGL textures",
                 rn_texture_wrap_gl(cpu, name, &RGBA8.desc, &texture));
    rn_device_release(cpu);
    if (!fixture_has(RN_FEATURE_COMPUTE))
        ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "ES 3.1", try_wrap(name, RGBA8.desc));
}

#define TEST(name) cmocka_unit_test_teardown(name, release_objects)

int run_shared_texture_tests(void) {
    const struct CMUnitTest refusals[] = {TEST(a_wrong_device_is_refused)};
    const struct CMUnitTest shared_textures[] = {
        TEST(kernels_make_no_copy),
        TEST(mutable_storage_is_read_and_written),
        TEST(one_texture_may_be_two_arguments),
        TEST(a_kernel_may_have_more_textures_than_slots),
        TEST(both_modes_see_each_change),
        TEST(transfers_keep_to_their_regions),
        TEST(a_name_shows_the_texture_from_then_on),
        TEST(each_side_deletes_its_own),
        TEST(a_wrong_texture_is_refused),
        TEST(a_later_change_is_noticed),
        TEST(a_wrong_device_is_refused),
        TEST(every_format_gives_what_an_ordinary_texture_does),
    };
    return fixture_has(RN_FEATURE_COMPUTE)
               ? cmocka_run_group_tests(shared_textures, open_device, close_device)
               : cmocka_run_group_tests(refusals, open_device, close_device);
}
