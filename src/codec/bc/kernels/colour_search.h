/* The colour encoder for the default and the best quality: it tries several sets of ranks, and
 * improves on the one that promises most. */
#include "codec/bc/kernels/ranks.h"

/* A first guess at the ranks: those of the two ends of the spread. */
typedef struct start {
    float steps, first, last;
} start;

/* Each list is in the order of what its starts added to the ones before, on photographs. Where the
 * spread is about one code wide, rounding the ends is most of the error, and it pays to leave some
 * of the palette unused. */
#define NARROW_EXTENT 16
#define NARROW_COUNT 8
#define WIDE_COUNT 14
#define DEFAULT_COUNT 3
constant start NARROW_STARTS[NARROW_COUNT] = {{3, 1, 1.9f},      {3, 2, 2},        {3, 0.7f, 3.45f},
                                              {3, -0.15f, 2.3f}, {3, 0, 1.4f},     {3, 2, 3},
                                              {2, 1, 1},         {3, 0.45f, 2.85f}};
constant start WIDE_STARTS[WIDE_COUNT] = {
    {3, -0.15f, 3.15f}, {3, -0.15f, 3.8f},  {3, -0.45f, 2.85f}, {3, -0.15f, 2.3f},
    {3, -0.45f, 3.45f}, {3, 0.7f, 3.15f},   {3, 0.15f, 3.15f},  {3, -0.45f, 3.15f},
    {2, 0, 2},          {3, -0.15f, 3.45f}, {3, 0.15f, 3.8f},   {3, 0.7f, 2.3f},
    {3, -0.15f, 2.85f}, {3, -0.8f, 3.15f}};

palette search_starts(const colours *block, float most_steps) {
    spread line = find_spread(block);
    bool is_narrow = line.extent < NARROW_EXTENT;
    int count = QUALITY != BEST ? DEFAULT_COUNT : is_narrow ? NARROW_COUNT : WIDE_COUNT;
    palette best = {0};
    float least = MAXFLOAT;
    ROLLED_FOR (int i = 0; i < count; i++) {
        start narrow = NARROW_STARTS[i % NARROW_COUNT], wide = WIDE_STARTS[i];
        start guess = is_narrow ? narrow : wide;
        float steps = FORMAT == BC1 ? lesser(guess.steps, most_steps) : 3, error;
        float scale = steps == guess.steps ? 1 : steps == 3 ? 1.5f : 2.0f / 3;
        ranking ranks = rank_by_place(block, &line, guess.first * scale, guess.last * scale, steps);
        palette ends = fit_palette(block->all, ranks, steps, 2, &error);
        if (QUALITY == BEST)
            rank_by_distance(block, ends, &error);
        if (error < least) {
            least = error;
            best = ends;
        }
    }
    return best;
}

/* Exact ranks give new ends, which are kept if they are better. */
encoding polish(const colours *block, palette ends) {
    float error, new_error, estimate;
    ranking ranks = rank_by_distance(block, ends, &error);
    palette new_ends =
        fit_palette(block->all, ranks, ends.steps, QUALITY == BEST ? 4 : 2, &estimate);
    uint new_digits = rank_by_distance(block, new_ends, &new_error).digits;
    return new_error < error ? (encoding){new_ends, new_digits} : (encoding){ends, ranks.digits};
}

/* `hole_count` of the pixels are copies of `filling`. */
encoding search_colours(uint16 pixels, float steps, int hole_count, uint filling) {
    colours block = {.holes = min(hole_count, 15)};
    block.all = (totals){16 - block.holes, 1 / (16 - block.holes)};
    EACH_SAMPLE (i) {
        uint pixel = i < 16 ? pixels[i % 16] : filling;
        block.pixel[i] = (float3)(channel_of(pixel, 0), channel_of(pixel, 1), channel_of(pixel, 2));
        block.all.sum += block.pixel[i] * weight_of(&block, i);
    }
    return polish(&block, search_starts(&block, steps));
}
