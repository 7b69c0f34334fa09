/* The examples of launches, queues, streams and textures. */
#include "blur.h"
#include "docs/fixture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void a_first_program(void **state) {
    (void)state;
    uint8_t pixels[] = {0, 100, 250};
    const size_t n = sizeof pixels;
#include "api.md/the-c-api"
    assert_memory_equal(pixels, ((uint8_t[]){40, 140, 255}), n);
}

static void three_launches(void **state) {
    (void)state;
    enum {
        w = 32,
        h = 16,
        n = 2
    };
    float matrix[h][w], turned[w][h];
    for (int i = 0; i < w * h; i++)
        matrix[i / w][i % w] = turned[i % w][i / w] = (float)i;
    rn_kernel *brighten = kernel_named("brighten"), *saxpy = kernel_named("saxpy");
    rn_kernel *transpose = kernel_named("transpose");
    rn_buffer *image = LIST(RN_U8, uint8_t, 1, 250), *result = BUFFER(RN_U8, .extent = {n});
    rn_buffer *x = LIST(RN_F32, float, 1, 2), *y = LIST(RN_F32, float, 10, 20);
    rn_buffer *from = BUFFER(RN_F32, .extent = {w, h}, .data = matrix);
    rn_buffer *to = BUFFER(RN_F32, .extent = {h, w});
    rn_queue *queue = rn_device_queue(tested_device);
#include "api.md/launches"
    EXPECT(result, uint8_t, 41, 255);
    EXPECT(y, float, 12, 24);
    expect_start("to", to, turned, sizeof turned);
}

static void an_event_orders_two_queues(void **state) {
    (void)state;
    rn_queue *first = NULL, *second = rn_device_queue(tested_device);
    rn_event *ready = NULL;
    rn_buffer *image = LIST(RN_U8, uint8_t, 1, 2);
    ASSERT_OK(rn_queue_create(tested_device, &first));
    ASSERT_OK(RN_LAUNCH(kernel_named("invert"), &(rn_launch_desc){.queue = first}, image, image));
#include "api.md/queues-and-events"
    EXPECT(image, uint8_t, 254, 253);
}

static void a_file_goes_through_pinned_memory(void **state) {
    (void)state;
    uint8_t bytes[] = {0, 1, 200};
    size_t n = sizeof bytes;
    FILE *file = fmemopen(bytes, n, "r");
    rn_device *device = tested_device;
    rn_kernel *filter = kernel_named("invert");
    rn_buffer *image = BUFFER(RN_U8, .extent = {n}), *result = BUFFER(RN_U8, .extent = {n});
    rn_buffer *pinned = NULL;
    rn_queue *queue = NULL;
    ASSERT_OK(rn_queue_create(device, &queue));
    const rn_launch_desc on_queue = {.queue = queue};
#include "queues.md/pinned-buffers"
    assert_memory_equal(rn_buffer_describe(pinned)->host_memory, ((uint8_t[]){255, 254, 55}), 3);
    assert_int_equal(fclose(file), 0);
}

static void a_sequence_repeats(void **state) {
    (void)state;
    const size_t w = 2, h = 2;
    rn_device *device = tested_device;
    rn_kernel *diffuse = kernel_named("count_up");
    rn_buffer *now = LIST(RN_I32, int32_t, 0, 1, 2, 3), *next = BUFFER(RN_I32, .extent = {w, h});
    rn_sequence *step = NULL;
#include "queues.md/sequences"
    EXPECT(now, int32_t, 20000, 20001, 20002, 20003);
}

static void stream_kernels(void **state) {
    (void)state;
    rn_kernel *sum = kernel_named("sum");
    rn_buffer *values = BUFFER(RN_F32, .extent = {3, 2}, .data = (float[]){1, 2, 4, 8, 16, 32});
    rn_buffer *total = BUFFER(RN_F32, .extent = {1}), *result = BUFFER(RN_F32, .extent = {3, 2});
#include "streams.md/stream-kernels.2"
    EXPECT(total, float, 63);
    ASSERT_OK(RN_RUN(kernel_named("edges"), values, result));
    EXPECT(result, float, 1, 3, 2, 8, 24, 16);
    ASSERT_OK(RN_RUN(kernel_named("call_around"), values, result));
    EXPECT(result, float, 3, 5, 6, 24, 40, 48);
}

static void a_sub_stream(void **state) {
    (void)state;
    static uint8_t expected[480][640];
    for (int y = 120; y < 360; y++)
        memset(&expected[y][160], 40, 320);
    rn_kernel *brighten = kernel_named("brighten");
    rn_buffer *image = BUFFER(RN_U8, .extent = {640, 480});
#include "streams.md/sub-streams"
    expect_start("image", image, expected, sizeof expected);
}

static void a_texture_is_resized(void **state) {
    (void)state;
    static uint8_t rgba[480][640][4], larger_rgba[960][1280][4];
    for (int y = 0; y < 480; y++)
        for (int x = 0; x < 640; x++)
            memcpy(rgba[y][x], (uint8_t[]){(uint8_t)(x / 3), (uint8_t)(y / 2), 7, 255}, 4);
    rn_device *device = tested_device;
    rn_kernel *resize = kernel_named("resize");
    rn_texture *from = NULL, *to = NULL;
#include "textures.md/textures.2"
    for (int y = 0; y < 960; y++)
        for (int x = 0; x < 1280; x++)
            for (int c = 0; c < 4; c++)
                assert_in_range(larger_rgba[y][x][c] + 1 - rgba[y / 2][x / 2][c], 0, 2);
}

static void packed_bytes_wrap(void **state) {
    (void)state;
    rn_buffer *a = BUFFER(RN_U8, 8, .extent = {1}, .data = (uint8_t[8]){1, 200, 255, [7] = 128});
    rn_buffer *b = BUFFER(RN_U8, 8, .extent = {1}, .data = (uint8_t[8]){2, 100, 1, [7] = 129});
    rn_buffer *sum = BUFFER(RN_U8, 8, .extent = {1});
    ASSERT_OK(RN_LAUNCH(kernel_named("add"), RN_GLOBAL(1), sum, a, b));
    EXPECT(sum, uint8_t, 3, 44, 0, 0, 0, 0, 0, 1);
}

static void a_tile_is_multiplied(void **state) {
    (void)state;
    static const uint16_t halves[] = {0, 0x3c00, 0x4000, 0x4200, 0x4400}; /* 0 to 4 */
    uint16_t a[16][16], b[16][16];
    float product[16][16] = {0};
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++) {
            a[y][x] = halves[(y + 2 * x) % 5];
            b[y][x] = halves[y * x % 3];
            for (int k = 0; k < 16; k++)
                product[y][x] += (float)((y + 2 * k) % 5 * (k * x % 3));
        }
    rn_buffer *c = BUFFER(RN_F32, .extent = {16, 16});
    const rn_launch_desc one_group = {.global_size = {32}, .local_size = {32}};
    rn_buffer *left = BUFFER(RN_F16, .extent = {16, 16}, .data = a);
    rn_buffer *right = BUFFER(RN_F16, .extent = {16, 16}, .data = b);
    ASSERT_OK(RN_LAUNCH(kernel_named("tile"), &one_group, left, right, c));
    expect_start("c", c, product, sizeof product);
}

static void a_typed_function_launches(void **state) {
    (void)state;
    const size_t width = 3, height = 1;
    rn_device *device = tested_device;
    rn_buffer *image = LIST(RN_F32, float, 0, 1, 0), *result = BUFFER(RN_F32, .extent = {width});
#include "shipping.md/building-kernels-ahead-of-time.3"
    float middle = 0;
    ASSERT_OK(rn_buffer_read(NULL, result, sizeof middle, sizeof middle, &middle));
    assert_float_equal(middle, (1 / (1 + 2 * expf(-0.5f / (1.5f * 1.5f)))), 1e-5f);
}

int run_launch_examples(void) {
    const struct CMUnitTest launches[] = {
        EXAMPLE(a_first_program),
        EXAMPLE(three_launches),
        EXAMPLE(an_event_orders_two_queues),
        EXAMPLE(a_file_goes_through_pinned_memory),
        EXAMPLE(a_sequence_repeats),
        EXAMPLE(stream_kernels),
        EXAMPLE(a_sub_stream),
        EXAMPLE(a_texture_is_resized),
        EXAMPLE(packed_bytes_wrap),
        EXAMPLE(a_tile_is_multiplied),
        EXAMPLE(a_typed_function_launches),
    };
    return cmocka_run_group_tests(launches, NULL, NULL);
}
