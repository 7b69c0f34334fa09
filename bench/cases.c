/* The list of cases. Each names a kernel in kernels/, and gives its sizes and arguments. */
#include "cases.h"

/* clang-format off */
#define K 1024UL
#define M (K * K)

#define BYTES_1D  {{256 * K}, {32 * M}, {256 * M}}
#define BYTES_ODD {{256 * K - 7}, {32 * M - 7}, {256 * M - 7}}
#define WORDS_1D  {{64 * K}, {8 * M}, {64 * M}}
#define BYTES_2D  {{512, 384}, {3840, 2160}, {16 * K, 16 * K}}
#define WORDS_2D  {{256, 192}, {2560, 1600}, {8 * K, 8 * K}}
#define MATRIX    {{128, 128}, {512, 512}, {4 * K, 4 * K}}

#define NARROW .family = FAMILY_NARROW
#define WORDS  .family = FAMILY_WORDS

#define FIXED(count) {.plus = (count)}
#define ITEMS(times) {.per_item = (times)}

#define VALUE(t, value)          {ROLE_VALUE, TYPE_##t, .amount = FIXED(value)}
#define COUNT                    {ROLE_VALUE, TYPE_INT, .amount = ITEMS(1)}
#define WIDTH                    {ROLE_VALUE, TYPE_INT, .amount = {.per_column = 1}}
#define HEIGHT                   {ROLE_VALUE, TYPE_INT, .amount = {.per_row = 1}}
#define BITS(t, length)          {ROLE_INPUT, TYPE_##t, length, .fill = FILL_BITS}
#define RANGE(t, length, lo, hi) {ROLE_INPUT, TYPE_##t, length, FILL_RANGE, .low = (lo), .high = (hi)}
#define OUT(t, length)           {ROLE_OUTPUT, TYPE_##t, length, .fill = FILL_ZERO}
#define TEXTURES(t, how, scale)  {ROLE_INPUT, TYPE_##t, .fill = (how), .high = 1, .texture_scale = (scale)}, \
                                 {ROLE_OUTPUT, TYPE_##t, .texture_scale = 1}

/* Three cases: whole buffers; views of an odd length that all start at one odd offset; and views
 * that each start at another. */
#define STREAMS(name, ...)                                                                         \
    {#name "_stream", #name, FAMILY_STREAM, BYTES_1D, .is_streaming = true,                        \
     .args = {__VA_ARGS__, COUNT}},                                                                \
    {#name "_odd", #name, FAMILY_STREAM, BYTES_ODD, .is_streaming = true, .view_start = 3,         \
     .args = {__VA_ARGS__, COUNT}},                                                                \
    {#name "_skewed", #name, FAMILY_STREAM, BYTES_ODD, .is_streaming = true, .view_start = 1,      \
     .view_step = 2, .args = {__VA_ARGS__, COUNT}}

const bench_case bench_cases[] = {
    {"copy", .family = FAMILY_COPY, .extent = {{256 * K}, {32 * M}, {512 * M}}, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), OUT(UCHAR, ITEMS(1))}},

    {"launch", .family = FAMILY_LAUNCH, .extent = {{64}, {64}, {64}}, .local_size = {64},
     .args = {OUT(INT, ITEMS(1))}},

    {"addsat", NARROW, .extent = BYTES_1D, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), BITS(UCHAR, ITEMS(1)), OUT(UCHAR, ITEMS(1)), COUNT}},
    {"invert", NARROW, .extent = BYTES_2D, .local_size = {32, 8}, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), OUT(UCHAR, ITEMS(1)), WIDTH, HEIGHT}},
    {"mirror", NARROW, .extent = BYTES_2D, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), OUT(UCHAR, ITEMS(1)), WIDTH, HEIGHT}},
    {"gamma_table", NARROW, .extent = BYTES_1D, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), BITS(UCHAR, FIXED(256)), OUT(UCHAR, ITEMS(1)), COUNT}},
    {"difference", NARROW, .extent = {{256 * K}, {16 * M}, {256 * M}}, .values_per_item = 64,
     .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), BITS(UCHAR, ITEMS(1)), OUT(UCHAR, ITEMS(1)), COUNT}},
    {"rgb_to_grey", NARROW, .extent = {{64 * K}, {8 * M}, {128 * M}}, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(3)), OUT(UCHAR, ITEMS(1)), COUNT}},
    {"nv12_to_rgba", NARROW, .extent = WORDS_2D, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), BITS(UCHAR, ITEMS(0.5)), OUT(UCHAR4, ITEMS(1)), WIDTH, HEIGHT}},
    {"alpha_over", NARROW, .extent = {{64 * K}, {2 * M}, {64 * M}}, .tolerance = 1, .is_streaming = true,
     .args = {BITS(UCHAR4, ITEMS(1)), BITS(UCHAR4, ITEMS(1)), OUT(UCHAR4, ITEMS(1)), COUNT}},
    {"halve", NARROW, .extent = WORDS_2D, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(4)), OUT(UCHAR, ITEMS(1)), WIDTH, HEIGHT}},
    {"sobel", NARROW, .extent = BYTES_2D, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), OUT(UCHAR, ITEMS(1)), WIDTH, HEIGHT}},
    {"box_filter", NARROW, .extent = BYTES_2D, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), OUT(UCHAR, ITEMS(1)), WIDTH, HEIGHT}},
    {"gaussian", NARROW, .extent = BYTES_2D, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), OUT(UCHAR, ITEMS(1)), WIDTH, HEIGHT}},
    {"median", NARROW, .extent = BYTES_2D, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), OUT(UCHAR, ITEMS(1)), WIDTH, HEIGHT}},
    {"rgb_sharpen", NARROW, .extent = WORDS_2D, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(3)), OUT(UCHAR, ITEMS(3)), WIDTH, HEIGHT}},
    {"life", NARROW, .extent = BYTES_2D, .is_streaming = true,
     .args = {RANGE(UCHAR, ITEMS(1), 0, 2), OUT(UCHAR, ITEMS(1)), WIDTH, HEIGHT}},
    {"histogram", NARROW, .extent = {{256 * K}, {8 * M}, {512 * M}}, .local_size = {256},
     .values_per_item = 64, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), OUT(UINT, FIXED(256)), COUNT}},
    {"audio_mix", NARROW, .extent = {{128 * K}, {8 * M}, {128 * M}}, .is_streaming = true,
     .args = {BITS(SHORT, ITEMS(1)), BITS(SHORT, ITEMS(1)), OUT(SHORT, ITEMS(1)), VALUE(INT, 200),
              VALUE(INT, 120), COUNT}},
    {"low_pass", NARROW, .extent = {{128 * K}, {8 * M}, {128 * M}}, .is_streaming = true,
     .args = {{ROLE_INPUT, TYPE_SHORT, {.per_item = 1, .plus = 24}, .fill = FILL_BITS},
              OUT(SHORT, ITEMS(1)), COUNT}},
    {"dequantize", NARROW, .extent = {{128 * K}, {8 * M}, {128 * M}}, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(1)), RANGE(FLOAT, ITEMS(1.0 / 32), 0, 1), OUT(HALF, ITEMS(1)),
              COUNT}},
    {"byte_dot", NARROW, .extent = {{16 * K}, {M}, {16 * M}}, .is_streaming = true,
     .args = {BITS(CHAR, ITEMS(16)), BITS(CHAR, FIXED(16)), OUT(INT, ITEMS(1)), COUNT}},
    {"base64", NARROW, .extent = {{64 * K}, {4 * M}, {64 * M}}, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(3)), OUT(UCHAR, ITEMS(4)), COUNT}},
    {"crc", NARROW, .extent = {{8 * K}, {256 * K}, {8 * M}}, .is_streaming = true,
     .args = {BITS(UCHAR, ITEMS(32)), BITS(UINT, FIXED(256)), OUT(UINT, ITEMS(1)), COUNT}},

    {"saxpy", WORDS, .extent = WORDS_1D, .tolerance = 1e-6, .is_streaming = true,
     .args = {RANGE(FLOAT, ITEMS(1), -1, 1),
              {ROLE_OUTPUT, TYPE_FLOAT, ITEMS(1), FILL_RANGE, .low = -1, .high = 1},
              VALUE(FLOAT, 2.5), COUNT}},
    {"bias_relu", WORDS, .extent = WORDS_1D, .is_streaming = true,
     .args = {RANGE(FLOAT, ITEMS(1), -1, 1), RANGE(FLOAT, FIXED(192), -1, 1), OUT(FLOAT, ITEMS(1)),
              VALUE(INT, 192), COUNT}},
    {"black_scholes", WORDS, .extent = {{16 * K}, {2 * M}, {32 * M}}, .tolerance = 1e-4,
     .is_streaming = true,
     .args = {RANGE(FLOAT, ITEMS(1), 5, 30), RANGE(FLOAT, ITEMS(1), 1, 100),
              RANGE(FLOAT, ITEMS(1), 0.25, 10), OUT(FLOAT, ITEMS(1)), OUT(FLOAT, ITEMS(1)),
              VALUE(FLOAT, 0.02), VALUE(FLOAT, 0.3), COUNT}},
    {"fir", WORDS, .extent = {{64 * K}, {4 * M}, {64 * M}}, .tolerance = 1e-5, .is_streaming = true,
     .args = {{ROLE_INPUT, TYPE_FLOAT, {.per_item = 1, .plus = 16}, FILL_RANGE, .low = -1, .high = 1},
              RANGE(FLOAT, FIXED(9), -1, 1), OUT(FLOAT, ITEMS(1)), VALUE(INT, 9), COUNT}},
    {"blur", WORDS, .extent = WORDS_2D, .tolerance = 1e-5, .is_streaming = true,
     .args = {RANGE(FLOAT, ITEMS(1), 0, 1), OUT(FLOAT, ITEMS(1)), RANGE(FLOAT, FIXED(25), 0, 0.08),
              WIDTH, HEIGHT}},
    {"transpose", WORDS, .extent = WORDS_2D, .local_size = {16, 16}, .is_streaming = true,
     .args = {RANGE(FLOAT, ITEMS(1), 0, 1), OUT(FLOAT, ITEMS(1)), WIDTH, HEIGHT}},
    {"group_sum", WORDS, .extent = {{64 * K}, {4 * M}, {128 * M}}, .local_size = {256}, .tolerance = 1e-6,
     .is_streaming = true,
     .args = {RANGE(FLOAT, ITEMS(1), 0, 1), OUT(FLOAT, ITEMS(1.0 / 256)), COUNT}},
    {"group_scan", WORDS, .extent = {{64 * K}, {4 * M}, {64 * M}}, .local_size = {256},
     .is_streaming = true,
     .args = {BITS(UINT, ITEMS(1)), OUT(UINT, ITEMS(1))}},
    {"softmax", WORDS, .extent = {{64 * K}, {2 * M}, {32 * M}}, .local_size = {256}, .tolerance = 1e-6,
     .is_streaming = true, .args = {RANGE(FLOAT, ITEMS(1), -4, 4), OUT(FLOAT, ITEMS(1))}},

    {"mandelbrot", .extent = {{128, 128}, {K, K}, {8 * K, 8 * K}}, .mismatch_share = 0.005,
     .args = {OUT(INT, ITEMS(1)), WIDTH, HEIGHT, VALUE(INT, 256)}},
    {"nbody", .extent = {{512}, {4 * K}, {128 * K}}, .tolerance = 2e-3,
     .args = {RANGE(FLOAT4, ITEMS(1), 0, 100), OUT(FLOAT4, ITEMS(1)), VALUE(FLOAT, 0.5), COUNT}},
    {"matmul_tiled", .extent = MATRIX, .local_size = {16, 16}, .tolerance = 1e-3,
     .args = {RANGE(FLOAT, ITEMS(1), -1, 1), RANGE(FLOAT, ITEMS(1), -1, 1), OUT(FLOAT, ITEMS(1)),
              WIDTH}},
    {"matmul_naive", .extent = MATRIX, .tolerance = 1e-3,
     .args = {RANGE(FLOAT, ITEMS(1), -1, 1), RANGE(FLOAT, ITEMS(1), -1, 1), OUT(FLOAT, ITEMS(1)),
              WIDTH}},
    {"matvec", .extent = {{K}, {128 * K}, {2 * M}}, .tolerance = 1e-5, .is_streaming = true,
     .args = {RANGE(FLOAT, ITEMS(48), -1, 1), RANGE(FLOAT, FIXED(48), -1, 1), OUT(FLOAT, ITEMS(1)),
              COUNT, VALUE(INT, 48)}},
    {"spmv", .extent = {{4 * K}, {256 * K}, {4 * M}}, .tolerance = 1e-5,
     .args = {{ROLE_INPUT, TYPE_INT, {.per_item = 1, .plus = 1}, FILL_ROW_STARTS, .high = 16},
              {ROLE_INPUT, TYPE_INT, {.per_item = 16, .plus = 16}, FILL_COLUMNS, .high = 16},
              {ROLE_INPUT, TYPE_FLOAT, {.per_item = 16, .plus = 16}, FILL_RANGE, .high = 1},
              RANGE(FLOAT, ITEMS(1), -1, 1), OUT(FLOAT, ITEMS(1)), COUNT}},
    {"hash", .extent = {{16 * K}, {2 * M}, {64 * M}},
     .args = {BITS(UINT, ITEMS(1)), OUT(UINT, ITEMS(1)), VALUE(INT, 16)}},
    {"kmeans", .extent = {{4 * K}, {512 * K}, {16 * M}}, .mismatch_share = 1e-5,
     .args = {RANGE(FLOAT, ITEMS(8), 0, 1), RANGE(FLOAT, FIXED(16 * 8), 0, 1), OUT(INT, ITEMS(1)),
              COUNT, VALUE(INT, 16), VALUE(INT, 8)}},
    {"heat", .extent = {{256, 128}, {2560, 1600}, {8 * K, 4 * K}}, .tolerance = 1e-14,
     .is_streaming = true,
     .args = {RANGE(DOUBLE, ITEMS(1), 0, 1), OUT(DOUBLE, ITEMS(1)), VALUE(DOUBLE, 0.2), WIDTH,
              HEIGHT}},
    {"bisect", .extent = {{8 * K}, {256 * K}, {16 * M}},
     .args = {{ROLE_INPUT, TYPE_INT, FIXED(50000), FILL_ROW_STARTS, .high = 16},
              RANGE(INT, ITEMS(1), 0, 800000), OUT(INT, ITEMS(1)), VALUE(INT, 50000), COUNT}},
    {"frontier", .extent = {{4 * K}, {256 * K}, {4 * M}},
     .args = {{ROLE_INPUT, TYPE_INT, {.per_item = 1, .plus = 1}, FILL_ROW_STARTS, .high = 16},
              {ROLE_INPUT, TYPE_INT, {.per_item = 16, .plus = 16}, FILL_COLUMNS, .high = 16},
              RANGE(UCHAR, ITEMS(1), 0, 12), OUT(INT, ITEMS(1)), VALUE(INT, 3), COUNT}},
    {"collatz", .extent = {{4 * K}, {128 * K}, {8 * M}}, .args = {OUT(INT, ITEMS(1)), COUNT}},

    STREAMS(brighten, BITS(UCHAR, ITEMS(1)), VALUE(UCHAR, 40), OUT(UCHAR, ITEMS(1))),
    STREAMS(addsat, BITS(UCHAR, ITEMS(1)), BITS(UCHAR, ITEMS(1)), OUT(UCHAR, ITEMS(1))),
    STREAMS(blend, BITS(UCHAR, ITEMS(1)), BITS(UCHAR, ITEMS(1)), VALUE(UCHAR, 90),
            OUT(UCHAR, ITEMS(1))),
    STREAMS(threshold, BITS(UCHAR, ITEMS(1)), VALUE(UCHAR, 100), OUT(UCHAR, ITEMS(1))),
    STREAMS(rgba_to_grey, BITS(UCHAR4, ITEMS(1)), OUT(UCHAR, ITEMS(1))),

    /* A GPU's own filter has weights of eight bits. */
    {"texture_resize", .family = FAMILY_TEXTURE, .extent = {{256, 128}, {1792, 1024}, {7 * K, 6 * K}},
     .tolerance = 2, .args = {TEXTURES(UCHAR4, FILL_BITS, 0.625), WIDTH, HEIGHT}},
    {"texture_blur", .family = FAMILY_TEXTURE, .extent = {{256, 128}, {1280, 720}, {8 * K, 4 * K}},
     .tolerance = 1, .args = {TEXTURES(UCHAR4, FILL_BITS, 1)}},
    {"texture_rotate", .family = FAMILY_TEXTURE, .extent = {{256, 256}, {K, K}, {6 * K, 6 * K}},
     .tolerance = 2, .args = {TEXTURES(UCHAR4, FILL_BITS, 1), WIDTH}},
    {"texture_resize_r32f", "texture_resize", FAMILY_TEXTURE, {{256, 128}, {1792, 1024}, {7 * K, 6 * K}},
     .tolerance = 0.008, .args = {TEXTURES(FLOAT, FILL_RANGE, 0.625), WIDTH, HEIGHT}},
    {"texture_rotate_r32f", "texture_rotate", FAMILY_TEXTURE, {{256, 256}, {K, K}, {6 * K, 6 * K}},
     .tolerance = 0.008, .args = {TEXTURES(FLOAT, FILL_RANGE, 1), WIDTH}},
    {"texture_blur_rgba32f", "texture_blur", FAMILY_TEXTURE, {{128, 128}, {1280, 720}, {4 * K, 2 * K}},
     .tolerance = 1e-6, .args = {TEXTURES(FLOAT4, FILL_RANGE, 1)}},
};
/* clang-format on */

const size_t bench_case_count = sizeof bench_cases / sizeof *bench_cases;
