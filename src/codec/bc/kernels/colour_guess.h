/* The fast colour encoder: one guess at the ranks, which stands, and the ends that suit it. All
 * its sums are dot products of four bytes, which most processors have an instruction for. */
#include "codec/bc/kernels/palette.h"

#define ONES 0x01010101
#define TOP_BITS 0x80808080

/* Blocks whose widest channel varies less than this take one rank, or the two inner ones: their
 * ends can then lie further apart, and round better. */
#define FLAT_VARIANCE 1.2f
#define NARROW_VARIANCE 5.0f

/* One channel of a block: a word for each row, a byte for each pixel. */
typedef uint4 plane;

/* `b` has signed bytes. */
float dot_planes(plane a, plane b) {
    int sum = 0;
    UNROLLED_FOR (int row = 0; row < 4; row++)
        sum += dot_4x8packed_us_int(a[row], b[row]);
    return sum;
}

void split_channels(uint16 pixels, plane planes[3]) {
    uint8 red_blue = bitselect(pixels.even, pixels.odd << 8, (uint8)0xff00ff00);
    uint8 green = bitselect(pixels.even >> 8, pixels.odd, (uint8)0xff00ff00);
    planes[0] = bitselect(red_blue.even, red_blue.odd << 16, (uint4)0xffff0000);
    planes[1] = bitselect(green.even, green.odd << 16, (uint4)0xffff0000);
    planes[2] = bitselect(red_blue.even >> 16, red_blue.odd, (uint4)0xffff0000);
}

/* Ranks from `first` to `last` along the axis, whose components are within 127. */
plane guess_ranks(uint16 pixels, float3 axis, float first, float last) {
    uint3 bytes = as_uint3(convert_int3(axis)) & 255;
    int16 places;
    UNROLLED_FOR (int i = 0; i < 16; i++)
        places[i] = dot_4x8packed_us_int(pixels[i], bytes.x | bytes.y << 8 | bytes.z << 16);
    int8 low8 = min(places.lo, places.hi), high8 = max(places.lo, places.hi);
    int4 low4 = min(low8.lo, low8.hi), high4 = max(high8.lo, high8.hi);
    int2 low2 = min(low4.lo, low4.hi), high2 = max(high4.lo, high4.hi);
    int low = min(low2.x, low2.y), high = max(high2.x, high2.y);
    /* A rank is the top byte of a word. */
    int scale = (last - first) * 0x1p24f / (high - low + 1);
    uint16 ranks = as_uint16((places - low) * scale + (int)((first + 0.5f) * 0x1p24f));
    uint8 pairs = bitselect(ranks.even >> 8, ranks.odd, (uint8)0xff000000);
    return bitselect(pairs.even >> 16, pairs.odd, (uint4)0xffff0000);
}

encoding guess_colours(uint16 pixels, float steps) {
    plane planes[3];
    split_channels(pixels, planes);
    totals all = {16, 1.0f / 16};
    float3 squares, crossed;
    UNROLLED_FOR (int c = 0; c < 3; c++) {
        all.sum[c] = dot_planes(planes[c], ONES);
        squares[c] = dot_planes(planes[c], planes[c] ^ TOP_BITS) + 128 * all.sum[c];
        crossed[c] = dot_planes(planes[c], planes[(c + 1) % 3] ^ TOP_BITS) + 128 * all.sum[c];
    }
    float widest, error;
    float3 axis = widest_column(covariance_of(all, squares, crossed), &widest);
    float first = widest < 256 * NARROW_VARIANCE ? 1 : -0.2f;
    float last = widest < 256 * FLAT_VARIANCE ? 1 : steps - first;
    plane ranks = guess_ranks(pixels, axis * (127 / (widest + 1)), first, last);

    ranking sums = {dot_planes(ranks, ONES), dot_planes(ranks, ranks)};
    UNROLLED_FOR (int c = 0; c < 3; c++)
        sums.products[c] = dot_planes(planes[c], ranks);
    UNROLLED_FOR (int row = 3; row >= 0; row--)
        sums.digits = (sums.digits << 8) + dot_4x8packed_us_int(ranks[row], 0x40100401);
    return (encoding){fit_palette(all, sums, steps, 1, &error), sums.digits};
}
