/* Makes the next level of a mipmap, one pixel for each work-item. A pixel is the mean of the area
 * that it covers: two pixels along an even axis, and parts of three along an odd one.
 *
 * With IS_COLOUR the mean is of linear light, and with HAS_ALPHA too the last channel weights the
 * others, so that hidden colours do not bleed into visible ones. */
#include "codec/bc/kernels/pixels.h"

#define CHANNELS (SOURCE ? SOURCE : 4)
#define COLOURS (!IS_COLOUR ? 0 : CHANNELS < 3 ? 1 : 3)

/* From 0 to 255, to 0 to 1. The polynomial is within 0.012 of a step of sRGB's power curve. */
float to_linear(float coded) {
    float x = coded * (1.0f / 255);
    float curve = ((0.08555724f * x - 0.30324367f) * x + 0.6636793f) * x + 0.5206115f;
    curve = (curve * x + 0.032574825f) * x + 0.00092401163f;
    return coded <= 10 ? x * (1 / 12.92f) : curve;
}

float to_srgb(float light) {
    return light <= 0.0031308f ? light * (12.92f * 255)
                               : native_powr(light, 1 / 2.4f) * (1.055f * 255) - 0.055f * 255;
}

int tap_count(int extent) {
    return extent == 1 ? 1 : 2 + (extent & 1);
}

/* In proportion; `halved` is the extent of the result. */
float tap_weight(int taps, int tap, int at, int halved) {
    return taps < 3 ? 1 : tap == 0 ? halved - at : tap == 1 ? halved : at + 1;
}

uint mean_at(SOURCE_PARAMS, int2 taps, int x, int y) {
    int2 halved = source_size >> 1;
    float4 sums = 0;
    float area = 0, colour_area = 0;
    for (int j = 0; j < taps.y; j++) {
        for (int i = 0; i < taps.x; i++) {
            uint pixel = load_pixel(SOURCE_ARGS, 2 * x + i, 2 * y + j);
            float weight = tap_weight(taps.x, i, x, halved.x) * tap_weight(taps.y, j, y, halved.y);
            /* Where all is hidden the colours still count, for a GPU's filter blends them in. */
            float colour_weight =
                HAS_ALPHA ? weight * (channel_of(pixel, CHANNELS - 1) + 1e-4f) : weight;
            area += weight;
            colour_area += colour_weight;
            UNROLLED_FOR (int c = 0; c < CHANNELS; c++) {
                float value = channel_of(pixel, c);
                sums[c] += c >= COLOURS ? weight * value : colour_weight * to_linear(value);
            }
        }
    }
    float share = 1 / area, colour_share = 1 / colour_area;
    uint result = 0;
    UNROLLED_FOR (int c = 0; c < CHANNELS; c++) {
        float mean = sums[c] * (c < COLOURS ? colour_share : share);
        result |= (uint)(int)rint(c < COLOURS ? to_srgb(mean) : mean) << 8 * c;
    }
    return result;
}

kernel void halve(SOURCE_PARAMS, TARGET_PARAMS) {
    int x = get_global_id(0), y = get_global_id(1);
    int2 taps = (int2)(tap_count(source_size.x), tap_count(source_size.y));
    /* Constant taps unroll. */
    uint mean = all(taps == 2) ? mean_at(SOURCE_ARGS, 2, x, y) : mean_at(SOURCE_ARGS, taps, x, y);
    store_pixel(TARGET_ARGS, x, y, mean);
}
