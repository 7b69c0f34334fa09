/* What the colour encoders share. A palette is `steps` + 1 evenly spaced colours between two ends,
 * and a pixel's rank says which it takes. Given the ranks, the ends are a least-squares problem. */
#pragma once
#include "codec/bc/kernels/numbers.h"

/* What the colours between the ends lose on average, because decoders round them down. */
#define TRUNCATION 0.3f

/* Over a block's pixels. These sums are whole numbers under 2^24, so floats hold them exactly. */
typedef struct totals {
    float count, share; /* 1 / count */
    float3 sum;
} totals;

typedef struct palette {
    float3 from, to; /* as a decoder expands them */
    float steps;     /* 3, or 2 in BC1's mode with transparency */
} palette;

typedef struct ranking {
    float sum, squares;
    float3 products; /* with the pixels */
    uint digits;     /* the ranks themselves, in base 4 */
} ranking;

typedef struct encoding {
    palette ends;
    uint digits;
} encoding;

float along(float3 direction, float3 pixel, float offset) {
    return mad(direction.z, pixel.z, mad(direction.y, pixel.y, mad(direction.x, pixel.x, offset)));
}

/* The covariance matrix, times the count squared, from the sums of rr, gg, bb and of rg, gb, br. */
typedef struct covariance {
    float3 red, green, blue;
} covariance;

covariance covariance_of(totals block, float3 squares, float3 crossed) {
    squares = squares * block.count - block.sum * block.sum;
    crossed = crossed * block.count - block.sum * block.sum.yzx;
    return (covariance){(float3)(squares.x, crossed.xz), (float3)(crossed.x, squares.y, crossed.y),
                        (float3)(crossed.zy, squares.z)};
}

/* A first guess at the principal axis, which cannot be at right angles to all the spread. No
 * component is larger than `widest`. */
float3 widest_column(covariance matrix, float *widest) {
    float warm = greater(matrix.red.x, matrix.green.y);
    *widest = greater(warm, matrix.blue.z);
    return matrix.blue.z > warm            ? matrix.blue
           : matrix.red.x > matrix.green.y ? matrix.red
                                           : matrix.green;
}

/* 5:6:5 codes, and their expansion by repeating the top bits. */
#define TOP_CODES ((float3)(31, 63, 31))

float3 expand(float3 code) {
    return floor(code * (float3)(8.25f, 4.0625f, 8.25f));
}

float3 to_codes(float3 value) {
    return clamp(value * (TOP_CODES / 255), 0.0f, TOP_CODES);
}

/* The best ends for these ranks. In each channel the error is a quadratic in the two ends, so
 * rounding them one by one is poor: this tries `tries` codes for one end, and lets the other make
 * up for each. `error` is an estimate, less what is the same for all ranks. */
palette fit_palette(totals block, ranking ranks, float steps, int tries, float *error) {
    float mean_rank = ranks.sum * block.share, per_step = steps == 3 ? 1.0f / 3 : 0.5f;
    float3 joint = ranks.products - mean_rank * block.sum;
    float3 slope = joint * (1 / greater(ranks.squares - mean_rank * ranks.sum, 0.5f));
    float inner = (steps * ranks.sum - ranks.squares) * (steps == 3 ? 0.5f : 1.0f);
    float3 from = (block.sum + TRUNCATION * inner) * block.share - slope * mean_rank;
    float3 to = from + slope * steps;

    float to_weight = ranks.squares * per_step * per_step + 1e-3f;
    float mixed = ranks.sum * per_step + 1e-3f - to_weight;
    float from_weight = block.count + 2e-3f - 2 * mixed - to_weight;
    float coupling =
        mixed / (to_weight * (tries == 1 ? 1 : from_weight)); /* one division for two */
    float lever = coupling * (tries == 1 ? 1 : from_weight),
          stiffness = from_weight - mixed * lever;
    float3 wanted =
        tries == 1 ? from : from + (to - clamp(to, 0.0f, 255.0f)) * (coupling * to_weight);
    float3 first = rint(to_codes(wanted) - (tries - 1) * 0.5f), least;
    palette best = {.steps = steps};
    UNROLLED_FOR (int k = 0; k < tries; k++) {
        float3 tried_from = expand(tries == 1 ? first : clamp(first + k, 0.0f, TOP_CODES));
        float3 moved = tried_from - from, ideal_to = to - lever * moved;
        float3 tried_to = expand(rint(to_codes(ideal_to))), missed = tried_to - ideal_to;
        float3 cost = stiffness * moved * moved + to_weight * missed * missed;
        int3 wins = k ? cost < least : (int3)-1;
        best.from = wins ? tried_from : best.from;
        best.to = wins ? tried_to : best.to;
        least = wins ? cost : least;
    }
    *error = least.x + least.y + least.z - along(slope, joint, 0);
    return best;
}
