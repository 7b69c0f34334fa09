/* PNG and JPEG files as buffers and textures, and the demo. */
#include "harness.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COPY "run kernels.cl add_bytes amount=0 "
#define SHIFT "run kernels.cl shift_texture "

/* A palette, if there is one, has two entries. */
static void write_png(const char *path, uint32_t format, uint32_t width, uint32_t height,
                      const void *pixels, const void *palette) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = width,
                       .height = height,
                       .format = format,
                       .colormap_entries = 2};
    assert_true(png_image_write_to_file(&image, path, 0, pixels, 0, palette));
}

static void read_png(const char *path, uint32_t format, uint32_t width, uint32_t height,
                     void *pixels) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    assert_int_equal(image.format, format);
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
}

static void png_channels_are_the_last_axis(void **state) {
    (void)state;
    static const uint32_t formats[] = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB,
                                       PNG_FORMAT_RGBA};
    static const char *const shapes[] = {"(1, 2)", "(1, 2, 2)", "(1, 2, 3)", "(1, 2, 4)"};
    const uint8_t pixels[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    for (size_t i = 0; i < 4; i++) {
        uint8_t again[8];
        write_png("a.png", formats[i], 2, 1, pixels, NULL);
        expect_success(COPY "a=a.png --out result=r.npy --out a=AGAIN.PNG");
        expect_npy("r.npy", "'|u1'", shapes[i], pixels, 2 * (i + 1));
        read_png("AGAIN.PNG", formats[i], 2, 1, again);
        assert_memory_equal(again, pixels, 2 * (i + 1));
    }
}

static void palettes_expand_and_16_bits_stay(void **state) {
    (void)state;
    write_png("a.png", PNG_FORMAT_RGBA_COLORMAP, 2, 1, (uint8_t[]){1, 0},
              (uint8_t[]){1, 2, 3, 4, 5, 6, 7, 255});
    expect_success(COPY "a=a.png --out result=r.npy");
    expect_npy("r.npy", "'|u1'", "(1, 2, 4)", VALUES(uint8_t, 5, 6, 7, 255, 1, 2, 3, 4));

    write_png("a.png", PNG_FORMAT_LINEAR_Y, 2, 1, (uint16_t[]){0x1234, 0xfedc}, NULL);
    expect_failure(COPY "a=a.png --out result=r.npy", 1, "holds ushort values");
    expect_success("run kernels.cl copy_shorts a=a.png --out result=b.png");
    expect_success("run kernels.cl copy_shorts a=b.png --out result=r.npy");
    expect_npy("r.npy", "'<u2'", "(1, 2)", VALUES(uint16_t, 0x1234, 0xfedc));
}

static void channels_must_fit_the_vector(void **state) {
    (void)state;
    write_png("a.png", PNG_FORMAT_GRAY, 3, 1, (uint8_t[]){1, 2, 3}, NULL);
    expect_failure("run kernels.cl swap_red_and_blue pixel=a.png --out result=r.png", 1,
                   "needs 3 channels, but a.png is 1x3");
}

static void jpeg_survives_a_round_trip(void **state) {
    (void)state;
    enum {
        ROWS = 20,
        COLUMNS = 33
    };
    uint8_t pixels[ROWS][COLUMNS][3], again[ROWS][COLUMNS][3];
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++) {
        size_t y = i / COLUMNS, x = i % COLUMNS;
        memcpy(pixels[y][x], (uint8_t[]){(uint8_t)(200 - 2 * y), (uint8_t)(40 + 2 * x), 90}, 3);
    }
    write_png("a.png", PNG_FORMAT_RGB, COLUMNS, ROWS, pixels, NULL);
    expect_success(COPY "a=a.png --out result=photo.JPG");
    assert_memory_equal(read_file("photo.JPG")->bytes, "\xff\xd8\xff", 3);
    assert_int_equal(rename("photo.JPG", "misnamed.png"), 0);
    expect_success(COPY "a=misnamed.png --out result=b.png");
    read_png("b.png", PNG_FORMAT_RGB, COLUMNS, ROWS, again);
    for (size_t i = 0; i < sizeof pixels; i++)
        assert_in_range(abs(((uint8_t *)again)[i] - ((uint8_t *)pixels)[i]), 0, 6);

    assert_int_equal(truncate("misnamed.png", (off_t)read_file("misnamed.png")->length - 30), 0);
    expect_failure(COPY "a=misnamed.png --out result=b.png", 1,
                   "misnamed.png: JPEG: Premature end");
    assert_int_equal(truncate("a.png", (off_t)read_file("a.png")->length - 30), 0);
    expect_failure(COPY "a=a.png --out result=b.png", 1, "a.png: PNG: the file is cut short");
}

static void images_are_normalised_textures(void **state) {
    (void)state;
    uint8_t shifted[8];
    write_png("a.png", PNG_FORMAT_GRAY, 2, 1, (uint8_t[]){10, 200}, NULL);
    expect_success(SHIFT "source=a.png how=nearest,border --out result=r.png");
    read_png("r.png", PNG_FORMAT_RGBA, 2, 1, shifted);
    assert_memory_equal(shifted, ((uint8_t[]){200, 200, 200, 255, 0, 0, 0, 0}), 8);
    expect_success(SHIFT "source=a.png how=clamp --out result=r.npy:1x3x1");
    expect_npy("r.npy", "'|u1'", "(1, 3, 1)", VALUES(uint8_t, 200, 200, 200));
    expect_failure(SHIFT "source=a.png how=blurry --out result=r.png", 1, "not 'blurry'");
}

static void arrays_are_textures_of_their_own_type(void **state) {
    (void)state;
    write_npy("a.npy", "'<f4'", "(1, 2, 3)", VALUES(float, 1, 2, 3, 4, 5, 6));
    expect_success(SHIFT "source=a.npy how=clamp --out result=r.npy");
    expect_npy("r.npy", "'<f4'", "(1, 2, 4)", VALUES(float, 4, 5, 6, 1, 4, 5, 6, 1));
    write_npy("a.npy", "'<f4'", "(6,)", VALUES(float, 1, 2, 3, 4, 5, 6));
    expect_failure(SHIFT "source=a.npy how=clamp --out result=r.npy", 1, "needs 2 axes");
}

static void the_demo_inks_an_edge(void **state) {
    (void)state;
    enum {
        ROWS = 9,
        COLUMNS = 40
    };
    uint8_t grey[ROWS][COLUMNS], cartoon[ROWS][COLUMNS][4];
    for (size_t y = 0; y < ROWS; y++)
        for (size_t x = 0; x < COLUMNS; x++)
            grey[y][x] = x < COLUMNS / 2 ? 100 : 230;
    write_png("a.png", PNG_FORMAT_GRAY, COLUMNS, ROWS, grey, NULL);
    const outcome *result = run_program("examples/runnel-demo", "cartoon.png a.png");
    assert_string_equal(result->errors.bytes, "");
    expect_text(result->out.bytes, "Device: ");
    read_png("cartoon.png", PNG_FORMAT_RGBA, COLUMNS, ROWS, cartoon);
    assert_memory_equal(cartoon[4][0], ((uint8_t[]){106, 106, 106, 255}), 4);
    assert_memory_equal(cartoon[4][COLUMNS / 2], ((uint8_t[]){23, 23, 23, 255}), 4);
    assert_memory_equal(cartoon[4][COLUMNS - 1], ((uint8_t[]){234, 234, 234, 255}), 4);
}

static void the_demo_scene_has_a_red_ball_under_a_blue_sky(void **state) {
    (void)state;
    uint8_t scene[36][64][4];
    expect_success("run examples/scene.cl render width=64 height=36 --out image=scene.png:36x64");
    read_png("scene.png", PNG_FORMAT_RGBA, 64, 36, scene);
    assert_true(scene[0][32][2] > scene[0][32][0] + 30);
    assert_true(scene[16][32][0] > scene[16][32][2] + 60);
}

int test_images(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_channels_are_the_last_axis),
        cmocka_unit_test(palettes_expand_and_16_bits_stay),
        cmocka_unit_test(channels_must_fit_the_vector),
        cmocka_unit_test(jpeg_survives_a_round_trip),
        cmocka_unit_test(images_are_normalised_textures),
        cmocka_unit_test(arrays_are_textures_of_their_own_type),
        cmocka_unit_test(the_demo_inks_an_edge),
        cmocka_unit_test(the_demo_scene_has_a_red_ball_under_a_blue_sky),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
