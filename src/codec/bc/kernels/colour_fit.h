/* The steps from which the colour encoders are made. A palette is `steps` + 1 evenly spaced colours
 * between two ends, and a pixel's rank says which it takes. Given the ends, the ranks are found by
 * projection or by distance; given the ranks, the ends are a least-squares problem.
 *
 * Sums of pixels and ranks are whole numbers under 2^24, so floats hold them exactly. */
#include "codec/bc/kernels/numbers.h"

/* What the colours between the ends lose on average, because decoders round them down. */
#define TRUNCATION 0.3f

/* A transparent pixel holds a copy of a visible one. A last sample, the same copy with a negative
 * weight, takes them all out of every sum again. */
#define HAS_HOLES (FORMAT == BC1 && HAS_ALPHA)
#define SAMPLES (HAS_HOLES ? 17 : 16)
#define EACH_SAMPLE(i) UNROLLED_FOR (int i = 0; i < SAMPLES; i++)

typedef struct colours {
    float3 pixel[17];
    float holes;
    float count, share; /* of the visible pixels, and 1 / count */
    float3 sum;
} colours;

typedef struct palette {
    float3 from, to; /* as a decoder expands them */
    float steps;     /* 3, or 2 in BC1's mode with transparency */
} palette;

typedef struct ranking {
    float sum, squares;
    float3 products; /* with the pixels */
    float2 digits;   /* in base 4, eight pixels to each half */
} ranking;

/* Where the pixels lie along their principal axis. */
typedef struct spread {
    float place[17];
    float low, extent;
} spread;

float weight_of(const colours *block, int i) {
    return i < 16 ? 1.0f : -block->holes;
}

float along(float3 direction, float3 pixel, float offset) {
    return mad(direction.z, pixel.z, mad(direction.y, pixel.y, mad(direction.x, pixel.x, offset)));
}

/* Each round of power iteration brings the axis closer. */
spread find_spread(const colours *block, int rounds) {
    float3 squares = 0, crossed = 0; /* rr, gg, bb and rg, gb, br */
    EACH_SAMPLE (i) {
        float3 pixel = block->pixel[i], weighted = pixel * weight_of(block, i);
        squares += weighted * pixel;
        crossed += weighted * pixel.yzx;
    }
    squares = squares * block->count - block->sum * block->sum;
    crossed = crossed * block->count - block->sum * block->sum.yzx;
    float3 red = (float3)(squares.x, crossed.xz), green = (float3)(crossed.x, squares.y, crossed.y);
    float3 blue = (float3)(crossed.zy, squares.z);
    /* The column of the widest channel cannot be at right angles to the spread. */
    float3 axis = squares.x > squares.y ? red : green;
    axis = squares.z > greater(squares.x, squares.y) ? blue : axis;
    float shrink = 1 / (squares.x + squares.y + squares.z + 1);
    UNROLLED_FOR (int round = 0; round < rounds; round++)
        axis = (red * axis.x + green * axis.y + blue * axis.z) * shrink;
    axis *= rsqrt(along(axis, axis, 1e-20f));
    spread line;
    EACH_SAMPLE (i)
        line.place[i] = along(axis, block->pixel[i], 0);
    float2 low = (float2)(line.place[0], line.place[1]), high = low;
    UNROLLED_FOR (int i = 2; i < 16; i++) {
        low[i % 2] = lesser(line.place[i], low[i % 2]);
        high[i % 2] = greater(line.place[i], high[i % 2]);
    }
    line.low = lesser(low.x, low.y);
    line.extent = greater(high.x, high.y) - line.low;
    return line;
}

void add_rank(ranking *ranks, const colours *block, int i, float rank) {
    float weighted = rank * weight_of(block, i);
    ranks->sum += weighted;
    ranks->squares += weighted * rank;
    ranks->products += weighted * block->pixel[i];
    if (i < 16)
        ranks->digits[i / 8] += rank * (1 << i % 8 * 2);
}

/* Ranks that run evenly from `first` at one end of the spread to `last` at the other, rounded. They
 * need no clamping if those two round to ranks that exist. */
ranking rank_by_place(const colours *block, const spread *line, float first, float last,
                      float steps, bool must_clamp) {
    float scale = (last - first) / greater(line->extent, 0.5f), offset = first - line->low * scale;
    ranking ranks = {0};
    EACH_SAMPLE (i) {
        float rank = line->place[i] * scale + offset;
        add_rank(&ranks, block, i, rint(must_clamp ? lesser(greater(rank, 0), steps) : rank));
    }
    return ranks;
}

ranking rank_by_projection(const colours *block, palette ends) {
    float3 span = ends.to - ends.from;
    float3 direction = span * (ends.steps / along(span, span, 1e-3f));
    float offset = -along(direction, ends.from - TRUNCATION, 0);
    ranking ranks = {0};
    EACH_SAMPLE (i) {
        float rank = along(direction, block->pixel[i], offset);
        add_rank(&ranks, block, i, rint(lesser(greater(rank, 0), ends.steps)));
    }
    return ranks;
}

/* Gives each pixel its nearest colour, just as it is decoded. `error` is the squared error less
 * the pixels' own squares. Distances count in fours, which leaves two bits for the rank. */
ranking rank_by_distance(const colours *block, palette ends, float *error) {
    float3 step = (ends.to - ends.from) * (ends.steps == 3 ? 1.0f / 3 : 0.5f), pull[3];
    float start[3], base = along(ends.from, ends.from, 0);
    UNROLLED_FOR (int k = 0; k < 3; k++) {
        float3 colour = k == 2 ? ends.to : floor(ends.from + 0.1f + step * (k + 1));
        pull[k] = 8 * (ends.from - colour);
        start[k] = 4 * along(colour, colour, -base) + (k + 1);
    }
    ranking ranks = {0};
    float total = 0;
    EACH_SAMPLE (i) {
        float least = 0;
        UNROLLED_FOR (int k = 0; k < 3; k++)
            least = lesser(along(pull[k], block->pixel[i], start[k]), least);
        total += least * weight_of(block, i);
        add_rank(&ranks, block, i, (int)least & 3);
    }
    *error = (total - ranks.sum) / 4 + base * block->count - 2 * along(ends.from, block->sum, 0);
    return ranks;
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
palette fit_palette(const colours *block, ranking ranks, float steps, int tries, float *error) {
    float mean_rank = ranks.sum * block->share, per_step = steps == 3 ? 1.0f / 3 : 0.5f;
    float3 covariance = ranks.products - mean_rank * block->sum;
    float3 slope = covariance * (1 / greater(ranks.squares - mean_rank * ranks.sum, 0.5f));
    float inner = (steps * ranks.sum - ranks.squares) * (steps == 3 ? 0.5f : 1.0f);
    float3 from = (block->sum + TRUNCATION * inner) * block->share - slope * mean_rank;
    float3 to = from + slope * steps;

    float to_weight = ranks.squares * per_step * per_step + 1e-3f;
    float mixed = ranks.sum * per_step + 1e-3f - to_weight;
    float from_weight = block->count + 2e-3f - 2 * mixed - to_weight;
    float lever = mixed / to_weight, stiffness = from_weight - mixed * lever;
    float3 wanted =
        tries == 1 ? from : from + (to - clamp(to, 0.0f, 255.0f)) * (mixed / from_weight);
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
    *error = least.x + least.y + least.z - along(slope, covariance, 0);
    return best;
}
