/* Gives a block's pixels their ranks, in two ways, in floats. */
#include "codec/bc/kernels/palette.h"

/* A transparent pixel holds a copy of a visible one. A last sample, the same copy with a negative
 * weight, takes them all out of every sum again. */
#define SAMPLES (HAS_HOLES ? 17 : 16)
#define EACH_SAMPLE(i) UNROLLED_FOR (int i = 0; i < SAMPLES; i++)

typedef struct colours {
    float3 pixel[17];
    float holes;
    totals all; /* of the visible pixels */
} colours;

/* Where the pixels lie along their principal axis. */
typedef struct spread {
    float place[17];
    float low, extent, per_extent;
} spread;

float weight_of(const colours *block, int i) {
    return i < 16 ? 1.0f : -block->holes;
}

spread find_spread(const colours *block) {
    float3 squares = 0, crossed = 0; /* rr, gg, bb and rg, gb, br */
    EACH_SAMPLE (i) {
        float3 pixel = block->pixel[i], weighted = pixel * weight_of(block, i);
        squares += weighted * pixel;
        crossed += weighted * pixel.yzx;
    }
    covariance matrix = covariance_of(block->all, squares, crossed);
    float widest;
    float3 axis = widest_column(matrix, &widest);
    float shrink = 1 / (widest + 1);
    UNROLLED_FOR (int round = 0; round < 2; round++) /* of power iteration */
        axis = (matrix.red * axis.x + matrix.green * axis.y + matrix.blue * axis.z) * shrink;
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
    line.per_extent = 1 / greater(line.extent, 0.5f);
    return line;
}

void add_rank(ranking *ranks, const colours *block, int i, float rank) {
    float weighted = rank * weight_of(block, i);
    ranks->sum += weighted;
    ranks->squares += weighted * rank;
    ranks->products += weighted * block->pixel[i];
}

/* Ranks that run evenly from `first` at one end of the spread to `last` at the other, rounded. */
ranking rank_by_place(const colours *block, const spread *line, float first, float last,
                      float steps) {
    float scale = (last - first) * line->per_extent, offset = first - line->low * scale;
    ranking ranks = {0};
    EACH_SAMPLE (i) {
        float rank = line->place[i] * scale + offset;
        add_rank(&ranks, block, i, rint(clamp(rank, 0.0f, steps)));
    }
    return ranks;
}

/* Gives each pixel its nearest colour, just as it is decoded. `error` is the squared error less
 * the pixels' own squares.
 *
 * Distances count in fours, which leaves two bits for the rank. They start from a float whose last
 * bit is worth one, so their bits can be compared and added as integers. */
ranking rank_by_distance(const colours *block, palette ends, float *error) {
    const float origin = 0x1.8p23f;
    float3 step = (ends.to - ends.from) * (ends.steps == 3 ? 1.0f / 3 : 0.5f), pull[3];
    float start[3], base = along(ends.from, ends.from, 0);
    UNROLLED_FOR (int k = 0; k < 3; k++) {
        float3 colour = k == 2 ? ends.to : floor(ends.from + 0.1f + step * (k + 1));
        pull[k] = 8 * (ends.from - colour);
        start[k] = 4 * along(colour, colour, -base) + (origin + k + 1);
    }
    ranking ranks = {0};
    int total = -(int)block->all.count * as_int(origin);
    EACH_SAMPLE (i) {
        int least = as_int(origin);
        UNROLLED_FOR (int k = 0; k < 3; k++)
            least = min(least, as_int(along(pull[k], block->pixel[i], start[k])));
        total += least * (int)weight_of(block, i);
        add_rank(&ranks, block, i, least & 3);
        ranks.digits |= i < 16 ? (least & 3) << 2 * i : 0;
    }
    *error = (total - (int)ranks.sum >> 2) + base * block->all.count -
             2 * along(ends.from, block->all.sum, 0);
    return ranks;
}
