/* Encodes the colour half of a BC1, BC2 or BC3 block. */
#include "codec/bc/kernels/colour_fit.h"

/* A first guess at the ranks: those of the two ends of the spread. */
typedef struct start {
    float steps, first, last;
} start;

/* Where the spread is about one code wide, rounding the ends is most of the error, and it pays to
 * leave some of the palette unused. Each row has a start for such a block, and one for the rest.
 * Rows were added greedily, by what they gained on photographs. */
#define NARROW_EXTENT 16
constant start STARTS[][2] = {
    {{3, 1, 1.9f}, {3, -0.15f, 3.15f}},
    {{3, 2, 2}, {3, -0.15f, 3.8f}},
    {{3, 0.7f, 3.45f}, {3, -0.45f, 3.15f}},
    {{3, -0.15f, 2.3f}, {3, -0.15f, 2.3f}},
};
#define START_COUNT (QUALITY == BEST ? sizeof STARTS / sizeof *STARTS : 4)

typedef struct encoding {
    palette ends;
    float2 digits;
} encoding;

/* One guess at the ranks, which stands, and the ends that suit it. */
encoding encode_quickly(const colours *block, float steps) {
    spread line = find_spread(block, 0);
    float first = line.extent < 10 ? 1 : -0.2f, error;
    float last = line.extent < 3 ? 1 : steps - first;
    ranking ranks = rank_by_place(block, &line, first, last, steps, false);
    return (encoding){fit_palette(block, ranks, steps, 1, &error), ranks.digits};
}

palette search_starts(const colours *block, float most_steps) {
    spread line = find_spread(block, 2);
    palette best = {0};
    float least = MAXFLOAT;
    ROLLED_FOR (int i = 0; i < START_COUNT; i++) {
        start narrow = STARTS[i][0], wide = STARTS[i][1];
        start guess = line.extent < NARROW_EXTENT ? narrow : wide;
        float steps = FORMAT == BC1 ? lesser(guess.steps, most_steps) : 3, error;
        float scale = steps == guess.steps ? 1 : steps == 3 ? 1.5f : 2.0f / 3;
        ranking ranks =
            rank_by_place(block, &line, guess.first * scale, guess.last * scale, steps, true);
        palette ends = fit_palette(block, ranks, steps, 2, &error);
        if (QUALITY == BEST)
            ends = fit_palette(block, rank_by_projection(block, ends), steps, 2, &error);
        if (error < least) {
            least = error;
            best = ends;
        }
    }
    return best;
}

/* Alternates exact ranks with new ends, and keeps the best pair. */
encoding polish(const colours *block, palette ends) {
    encoding best = {ends};
    float least = MAXFLOAT, error;
    ROLLED_FOR (int round = 0;; round++) {
        ranking ranks = rank_by_distance(block, ends, &error);
        if (error < least) {
            least = error;
            best = (encoding){ends, ranks.digits};
        }
        if (round == 1)
            return best;
        ends = fit_palette(block, ranks, ends.steps, QUALITY == BEST ? 4 : 2, &error);
    }
}

uint code_of(float3 colour) {
    int3 whole = convert_int3(colour);
    return (whole.x & 0xf8) << 8 | (whole.y & 0xfc) << 3 | whole.z >> 3;
}

/* The order of the two codes tells the decoder the number of steps. Indices 0 and 1 are the ends.
 */
uint2 pack_colours(encoding chosen) {
    uint from = code_of(chosen.ends.from), to = code_of(chosen.ends.to);
    uint ranks = (int)chosen.digits.x | (int)chosen.digits.y << 16;
    bool has_four = chosen.ends.steps == 3, is_reversed = has_four == (from < to);
    if (is_reversed)
        ranks = (has_four ? 0xffffffff : 0xaaaaaaaa) - ranks;
    uint high = ranks >> 1 & 0x55555555, low = ranks & 0x55555555;
    return (uint2)(is_reversed ? to | from << 16 : from | to << 16,
                   from == to ? 0 : high | (has_four ? high ^ low : low) << 1);
}

/* Fills the transparent pixels with a visible one. Gives two set bits for each. */
uint fill_holes(uint16 *pixels, uint cutoff, uint *filling) {
    uint holes = 0, faintest = 0xffffffff;
    *filling = 0;
    UNROLLED_FOR (int i = 0; i < 16; i++)
        faintest = min(faintest, (*pixels)[i]);
    if (faintest < cutoff << 24) {
        UNROLLED_FOR (int i = 0; i < 16; i++)
            *filling = max(*filling, (*pixels)[i]);
        UNROLLED_FOR (int i = 0; i < 16; i++) {
            bool is_hole = (*pixels)[i] < cutoff << 24;
            holes |= is_hole ? 3u << 2 * i : 0;
            (*pixels)[i] = is_hole ? *filling : (*pixels)[i];
        }
    }
    return holes;
}

/* A pixel whose alpha is under `cutoff` becomes transparent. */
uint2 encode_colours(uint16 pixels, uint cutoff) {
    uint filling = 0, holes = HAS_HOLES ? fill_holes(&pixels, cutoff, &filling) : 0;
    colours block = {.holes = min((int)popcount(holes) / 2, 15)};
    block.count = 16 - block.holes;
    block.share = 1 / block.count;
    EACH_SAMPLE (i) {
        uint pixel = i < 16 ? pixels[i % 16] : filling;
        block.pixel[i] = (float3)(channel_of(pixel, 0), channel_of(pixel, 1), channel_of(pixel, 2));
        block.sum += block.pixel[i] * weight_of(&block, i);
    }
    float steps = holes ? 2 : 3;
    uint2 packed = pack_colours(QUALITY == FAST ? encode_quickly(&block, steps)
                                                : polish(&block, search_starts(&block, steps)));
    return (uint2)(packed.x, packed.y | holes);
}
