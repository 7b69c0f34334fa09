/* A decoder that shares nothing with the kernels: one pixel at a time, with real division. */
#include "fixture.h"

#include <string.h>

static uint64_t number_at(const unsigned char *bytes, size_t size_bytes) {
    uint64_t number = 0;
    while (size_bytes--)
        number = number << 8 | bytes[size_bytes];
    return number;
}

static int widened(uint64_t code, size_t channel) {
    static const int shifts[] = {11, 5, 0}, widths[] = {5, 6, 5};
    int bits = widths[channel], value = (int)(code >> shifts[channel]) % (1 << bits);
    return value << (8 - bits) | value >> (2 * bits - 8);
}

static void colour(const unsigned char *block, size_t pixel, bool is_bc1, int rgba[4]) {
    uint64_t first = number_at(block, 2), second = number_at(block + 2, 2);
    uint64_t index = number_at(block + 4, 4) >> 2 * pixel & 3;
    bool has_three = is_bc1 && first <= second;
    for (size_t c = 0; c < 3; c++) {
        int a = widened(first, c), b = widened(second, c);
        int three[] = {a, b, (a + b) / 2, 0}, four[] = {a, b, (2 * a + b) / 3, (a + 2 * b) / 3};
        rgba[c] = (has_three ? three : four)[index];
    }
    rgba[3] = has_three && index == 3 ? 0 : 255;
}

static int ramp(const unsigned char *block, size_t pixel, bool is_signed) {
    int a = is_signed ? (signed char)block[0] : block[0],
        b = is_signed ? (signed char)block[1] : block[1];
    int low = is_signed ? -127 : 0, high = is_signed ? 127 : 255, steps = a > b ? 7 : 5;
    int index = (int)(number_at(block + 2, 6) >> 3 * pixel & 7);
    if (index > steps)
        return index == 6 ? low : high;
    int rank = index == 0 ? 0 : index == 1 ? steps : index - 1;
    a = a < low ? 0 : a - low;
    b = b < low ? 0 : b - low;
    return low + ((steps - rank) * a + rank * b) / steps;
}

static void decode_pixel(const unsigned char *block, rn_bc_format format, size_t pixel,
                         int rgba[4]) {
    bool is_signed = format >= RN_BC4_SIGNED;
    if (format <= RN_BC3) {
        colour(block + (format == RN_BC1 ? 0 : 8), pixel, format == RN_BC1, rgba);
    } else {
        rgba[0] = ramp(block, pixel, is_signed);
        rgba[1] =
            format == RN_BC5 || format == RN_BC5_SIGNED ? ramp(block + 8, pixel, is_signed) : 0;
        rgba[2] = 0;
        rgba[3] = is_signed ? 127 : 255;
    }
    if (format == RN_BC2)
        rgba[3] = (int)(number_at(block, 8) >> 4 * pixel & 15) * 17;
    if (format == RN_BC3)
        rgba[3] = ramp(block, pixel, false);
}

void model_decode(const unsigned char *blocks, rn_bc_format format, picture *image) {
    size_t block_bytes = format == RN_BC1 || format == RN_BC4 || format == RN_BC4_SIGNED ? 8 : 16;
    for (size_t y = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++) {
            int rgba[4];
            size_t block = y / 4 * ((image->width + 3) / 4) + x / 4;
            decode_pixel(blocks + block * block_bytes, format, y % 4 * 4 + x % 4, rgba);
            for (size_t c = 0; c < image->channels && c < 4; c++)
                pixel_of(image, x, y)[c] = (unsigned char)rgba[c];
        }
    }
}
