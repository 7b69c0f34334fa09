/* Encodes one channel as a BC4 block, which is also half of BC5 and the alpha of BC3.
 *
 * A ramp runs down from `from` to `to` in 7 steps, or up in 5 steps beside the two extreme values.
 * Those extremes always come back exactly: as alpha they mean hidden and opaque. */
#include "codec/bc/kernels/numbers.h"

#define LOWEST (IS_SIGNED ? 1.0f : 0.0f) /* -128 means -127 too */
#define HIGHEST 255.0f

typedef struct ramp {
    float from, to;
    float2 digits; /* in base 8, eight pixels to each half; `to` is 7, and extremes are 5 and 6 */
    float error;
    float count, sum, rank_sum, rank_squares, products; /* over the pixels that are on the ramp */
} ramp;

ramp try_ramp(float16 values, float from, float to, int steps) {
    ramp tried = {from, to};
    float span = to - from, scale = span == 0 ? 0 : steps / span;
    /* Decoders round down, but a value that is at an end must stay there. */
    float offset = clamp(scale * (0.5f - 0.5f / steps), -0.49f, 0.49f) - from * scale;
    UNROLLED_FOR (int i = 0; i < 16; i++) {
        float value = values[i], rank = value * scale + offset;
        rank = rint(QUALITY == FAST ? rank : clamp(rank, 0.0f, (float)steps));
        float missed = floor(rank * (span * (1.0f / steps)) + (from + 0.05f)) - value;
        float digit = rank, weight = 1;
        if (steps == 5) {
            float to_extreme = lesser(value - LOWEST, HIGHEST - value);
            bool is_extreme = to_extreme <= fabs(missed);
            digit = is_extreme ? (value < 128 ? 5 : 6) : rank == 5 ? 7 : rank;
            missed = is_extreme ? to_extreme : missed;
            weight = is_extreme ? 0 : 1;
        }
        tried.digits[i / 8] += digit * (1 << i % 8 * 3);
        tried.error += missed * missed;
        tried.count += weight;
        tried.sum += weight * value;
        tried.rank_sum += weight * rank;
        tried.rank_squares += weight * rank * rank;
        tried.products += weight * rank * value;
    }
    return tried;
}

/* Whole ends, in the order that tells the decoder the steps. `range` is that of the values. */
float2 legal_ends(float2 ends, float2 range, int steps) {
    ends = clamp(rint(ends), LOWEST, HIGHEST);
    if (steps == 5)
        return (float2)(ends.x, greater(ends.x, ends.y));
    float from = range.y == HIGHEST ? HIGHEST : greater(ends.x, LOWEST + 1);
    return (float2)(from, range.x == LOWEST ? LOWEST : lesser(ends.y, from - 1));
}

/* The ends that suit a ramp's ranks best, by least squares. */
float2 fit_ends(ramp tried, int steps) {
    float share = 1 / greater(tried.count, 1), mean_rank = tried.rank_sum * share;
    float slope = (tried.products - mean_rank * tried.sum) /
                  greater(tried.rank_squares - mean_rank * tried.rank_sum, 0.5f);
    float from = tried.sum * share - slope * mean_rank + 0.3f;
    return (float2)(from, from + slope * steps);
}

/* How far the first guesses move the two ends outwards, in steps. */
constant float2 RAMP_STARTS[] = {{0, 0},       {0.4f, -0.25f}, {-0.25f, 0.4f},
                                 {0.9f, 0},    {0, 0.9f},      {-0.3f, -0.3f},
                                 {0.4f, 0.4f}, {-0.5f, 0.1f},  {0.1f, -0.5f}};

ramp search_ramps(ramp best, float16 values, float2 ends, float2 range, int steps,
                  int start_count) {
    float2 outwards = (ends - ends.yx) * (1.0f / steps);
    ramp tried = best;
    ROLLED_FOR (int i = 0; i < 2 * start_count; i++) {
        float2 wanted = i % 2 ? fit_ends(tried, steps) : ends + outwards * RAMP_STARTS[i / 2];
        wanted = legal_ends(wanted, range, steps);
        tried = try_ramp(values, wanted.x, wanted.y, steps);
        if (tried.error < best.error)
            best = tried;
    }
    return best;
}

/* The range of the values that are not close to an extreme. */
float2 inner_range(float16 values, float margin) {
    float2 range = (float2)(HIGHEST, LOWEST);
    UNROLLED_FOR (int i = 0; i < 16; i++) {
        range.x = lesser(values[i] > LOWEST + margin ? values[i] : HIGHEST, range.x);
        range.y = greater(values[i] < HIGHEST - margin ? values[i] : LOWEST, range.y);
    }
    return range;
}

/* Eight digits become indices at once: each goes up by one, but the ends are 0 and 1. */
uint indices_of(float digits) {
    const uint ones = 011111111;
    uint bits = (int)digits, low = bits & ones, middle = bits >> 1 & ones;
    uint high = (bits >> 2 & ones) ^ (middle & low);
    middle ^= low;
    return (low ^ (middle | high)) | middle << 1 | high << 2;
}

uint2 encode_ramp(uint16 pixels, int channel) {
    float16 values;
    float2 range = (float2)(HIGHEST, LOWEST);
    UNROLLED_FOR (int i = 0; i < 16; i++) {
        values[i] = IS_SIGNED ? greater(channel_of(pixels[i], channel), LOWEST)
                              : channel_of(pixels[i], channel);
        range = (float2)(lesser(values[i], range.x), greater(values[i], range.y));
    }
    ramp best = {range.y, range.x, .error = range.x == range.y ? 0 : MAXFLOAT};
    if (QUALITY == FAST) {
        best = try_ramp(values, range.y, range.x, 7);
    } else if (range.x != range.y) {
        best = search_ramps(best, values, range.yx, range, 7, QUALITY == BEST ? 9 : 3);
        float margin = (range.y - range.x) / 16;
        if (QUALITY == BEST || range.x <= LOWEST + margin || range.y >= HIGHEST - margin)
            best = search_ramps(best, values, inner_range(values, margin), range, 5,
                                QUALITY == BEST ? 3 : 1);
    }
    uint ends = ((int)best.from | (int)best.to << 8) ^ (IS_SIGNED ? 0x8080 : 0);
    uint first = indices_of(best.digits.x), second = indices_of(best.digits.y);
    return (uint2)(ends | first << 16, first >> 16 | second << 8);
}
