/* Radix sort for a few threads with large caches. All threads first split the keys into buckets by
 * their leading bits, over the range that a sample covers. Later rounds do the same to the largest
 * bucket, as long as that would keep one thread busy after the others. Then each bucket is a
 * segment that one thread sorts in its cache, from the last digit to the first. */
#include "algo/sort/kernels/items.h"

#define RN_SAMPLES 256
#define RN_MOST_INSERTED 24
#define RN_BATCH 16
#define RN_WIDEST_DIGIT 11
#define RN_MORE_TELLING_BITS (RN_KEY_INFINITY ? 8 : 5) /* floats crowd under a few exponents */

/* The first level of cache, roughly. */
#define RN_LINE_BYTES 64
#define RN_CACHE_SETS 64
#define RN_CACHE_WAYS 14
#define RN_MOST_CACHED 8192

typedef enum {
    RN_IN_SOURCE,
    RN_IN_RESULT,
    RN_IN_SPARE
} rn_side;

typedef struct {
    rn_arrays source, result, spare;
} rn_sides;

#define RN_SIDES_PARAMS                                                                            \
    RN_READ_PARAMS(rn_source), RN_WRITE_PARAMS(rn_result), RN_WRITE_PARAMS(rn_spare)
#define RN_SIDES ((rn_sides){RN_ARRAYS(rn_source), RN_ARRAYS(rn_result), RN_ARRAYS(rn_spare)})

typedef struct {
    ulong first, count;
    uint side, has_one_rank;
} rn_segment;

/* The first and the last bucket take the keys outside the sample's range. */
typedef struct {
    rn_segment part; /* empty if there is nothing to split */
    ulong lowest;    /* rank >> shift, in the second bucket */
    uint shift;
} rn_split;

typedef struct {
    rn_split split;
    rn_segment segments[1]; /* the whole input, and then each round's buckets */
} rn_plan;

_Static_assert(sizeof(rn_split) <= RN_SPLIT_BYTES && sizeof(rn_segment) == RN_SEGMENT_BYTES, "");

static rn_arrays rn_arrays_of(rn_sides sides, uint side, ulong first) {
    const rn_arrays all = side == RN_IN_SOURCE   ? sides.source
                          : side == RN_IN_RESULT ? sides.result
                                                 : sides.spare;
    return rn_arrays_from(all, first);
}

static uint rn_other_side(uint side) {
    return side == RN_IN_SPARE ? RN_IN_RESULT : RN_IN_SPARE;
}

static uint rn_bits_in(rn_rank number) {
    return 8 * sizeof number - clz(number);
}

/* Moving keys to their buckets. */

/* The buckets of a split, or those of a digit. */
typedef struct {
    bool is_split;
    uint shift, count;
    rn_rank lowest; /* of a split */
    bool is_flip;   /* key ^ flip serves as the rank, and is quicker than a float's */
    rn_rank flip;
} rn_buckets;

static rn_buckets rn_buckets_of(rn_split split) {
    return (rn_buckets){true, split.shift, RN_BUCKETS, split.lowest};
}

static uint rn_bucket_of(rn_buckets by, rn_key key) {
    if (by.is_flip)
        return (key ^ by.flip) >> by.shift & (by.count - 1);
    const rn_rank leading = rn_rank_of(key) >> by.shift;
    if (!by.is_split)
        return leading & (by.count - 1);
    if (leading - by.lowest < RN_DIGITS)
        return leading - by.lowest + 1;
    return leading < by.lowest ? 0 : RN_BUCKETS - 1;
}

/* Buckets of equal size, as a permutation has, start in the same sets of the cache, and stores that
 * go round them take ten times as long. */
static bool rn_buckets_collide(const rn_index *places, uint count, uint element_bytes) {
    uchar buckets_in[RN_CACHE_SETS] = {0};
    bool collide = false;
    for (uint b = 0; b + 1 < count; b++)
        if (places[b + 1] > places[b])
            collide |= ++buckets_in[places[b] * element_bytes / RN_LINE_BYTES % RN_CACHE_SETS] >
                       RN_CACHE_WAYS;
    return collide;
}

/* Each bucket's keys wait until there are a few lines of them. */
static void rn_scatter_in_batches(rn_arrays to, rn_arrays from, ulong count, rn_buckets by,
                                  rn_index *places) {
    rn_key keys[RN_BUCKETS][RN_BATCH + 1];
    rn_value values[RN_HAS_VALUES ? RN_BUCKETS : 1][RN_BATCH + 1];
    uint waiting[RN_BUCKETS] = {0};
    for (ulong i = 0; i < count; i++) {
        const rn_key key = from.keys[i];
        const uint b = rn_bucket_of(by, key), own = waiting[b];
        keys[b][own] = key;
        if (RN_HAS_VALUES)
            values[b][own] = from.values[i];
        waiting[b] = (own + 1) % RN_BATCH;
        if (own + 1 < RN_BATCH)
            continue;
        const rn_arrays batch = rn_arrays_from(to, places[b]);
        places[b] += RN_BATCH;
        RN_EACH (k, RN_BATCH)
            batch.keys[k] = keys[b][k];
        RN_EACH (k, RN_HAS_VALUES * RN_BATCH)
            batch.values[k] = values[b][k];
    }
    for (uint b = 0; b < by.count; b++)
        for (uint k = 0; k < waiting[b]; k++) {
            to.keys[places[b] + k] = keys[b][k];
            if (RN_HAS_VALUES)
                to.values[places[b] + k] = values[b][k];
        }
}

static void rn_scatter(rn_arrays to, rn_arrays from, ulong count, rn_buckets by, rn_index *places) {
    if (count > RN_MOST_CACHED &&
        (rn_buckets_collide(places, by.count, sizeof(rn_key)) ||
         (RN_HAS_VALUES && rn_buckets_collide(places, by.count, sizeof(rn_value))))) {
        rn_scatter_in_batches(to, from, count, by, places);
        return;
    }
    for (ulong i = 0; i < count; i++) {
        const rn_key key = from.keys[i];
        const rn_index place = places[rn_bucket_of(by, key)]++;
        to.keys[place] = key;
        if (RN_HAS_VALUES)
            to.values[place] = from.values[i];
    }
}

static void rn_count(global const rn_key *keys, ulong count, rn_buckets by, rn_index *counts) {
    for (uint b = 0; b < by.count; b++)
        counts[b] = 0;
    ulong i = 0;
    for (; i + 4 <= count; i += 4)
        RN_EACH (k, 4)
            counts[rn_bucket_of(by, keys[i + k])]++;
    for (; i < count; i++)
        counts[rn_bucket_of(by, keys[i])]++;
}

/* Splitting. */

static rn_split rn_sample(rn_segment part, global const rn_key *keys) {
    const ulong stride = part.count / RN_SAMPLES;
    rn_rank low = -1, high = 0;
    for (uint i = 0; i < RN_SAMPLES; i++) {
        const rn_rank rank = rn_rank_of(keys[i * stride + (i * 0x9e3779b9u >> 8) % stride]);
        low = min(low, rank);
        high = max(high, rank);
    }
    uint shift = 0;
    while ((high >> shift) - (low >> shift) >= RN_DIGITS)
        shift++;
    /* The buckets that the sample leaves over go to both sides. */
    const rn_rank margin = (RN_DIGITS - (high >> shift) + (low >> shift)) / 2;
    return (rn_split){part, sub_sat(low >> shift, margin), shift};
}

static void rn_choose(rn_sides sides, global rn_plan *plan, uint round, uint threads, ulong count) {
    global rn_segment *segments = plan->segments, *largest = segments;
    if (round == 0)
        *largest = (rn_segment){0, count, RN_IN_SOURCE, false};
    for (uint i = 1; i <= round * RN_BUCKETS && plan->split.part.count; i++)
        if (!segments[i].has_one_rank && segments[i].count > largest->count)
            largest = &segments[i];
    plan->split.part.count = 0;
    if (largest->count <= max(count / (2 * threads), (ulong)RN_MOST_UNSPLIT))
        return;
    plan->split = rn_sample(*largest, rn_arrays_of(sides, largest->side, largest->first).keys);
    largest->count = 0;
}

kernel RN_GROUP_OF(1) void rn_choose_split(RN_SIDES_PARAMS, global void *rn_all, uint rn_round,
                                           uint rn_threads, RN_INPUT_PARAMS) {
    rn_choose(RN_SIDES, (global rn_plan *)rn_all, rn_round, rn_threads, rn_in_length(RN_INPUTS));
}

/* The group's part of what is split. */
static rn_segment rn_own_chunk(rn_segment part) {
    const ulong length = part.count / get_num_groups(0) + 1;
    const ulong first = min(get_group_id(0) * length, part.count);
    return (rn_segment){part.first + first, min(length, part.count - first), part.side, false};
}

static void rn_count_chunk(rn_sides sides, rn_split split, global ulong *counts) {
    if (!split.part.count)
        return;
    const rn_segment chunk = rn_own_chunk(split.part);
    global const rn_key *keys = rn_arrays_of(sides, chunk.side, chunk.first).keys;
    rn_index own[RN_BUCKETS];
    rn_count(keys, chunk.count, rn_buckets_of(split), own);
    for (uint b = 0; b < RN_BUCKETS; b++)
        counts[get_group_id(0) * RN_BUCKETS + b] = own[b];
}

kernel RN_GROUP_OF(1) void rn_count_buckets(RN_SIDES_PARAMS, global const void *rn_all,
                                            global ulong *rn_counts, RN_INPUT_PARAMS) {
    rn_count_chunk(RN_SIDES, ((global const rn_plan *)rn_all)->split, rn_counts);
}

/* Turns each chunk's counts into where its keys go. */
static void rn_place(global rn_plan *plan, global ulong *starts, uint round, uint chunks) {
    const rn_split split = plan->split;
    global rn_segment *buckets = plan->segments + 1 + round * RN_BUCKETS;
    ulong next = split.part.first;
    for (uint b = 0; b < RN_BUCKETS; b++) {
        const ulong first = next;
        for (uint chunk = 0; chunk < chunks && split.part.count; chunk++) {
            const ulong count = starts[chunk * RN_BUCKETS + b];
            starts[chunk * RN_BUCKETS + b] = next;
            next += count;
        }
        buckets[b] = (rn_segment){first, next - first, rn_other_side(split.part.side),
                                  split.shift == 0 && b > 0 && b <= RN_DIGITS};
    }
}

kernel RN_GROUP_OF(1) void rn_place_buckets(global void *rn_all, global ulong *rn_starts,
                                            uint rn_round, uint rn_chunks, RN_INPUT_PARAMS) {
    rn_place((global rn_plan *)rn_all, rn_starts, rn_round, rn_chunks);
}

static void rn_fill_from_chunk(rn_sides sides, rn_split split, global const ulong *starts) {
    if (!split.part.count)
        return;
    const rn_segment chunk = rn_own_chunk(split.part);
    const rn_arrays from = rn_arrays_of(sides, chunk.side, chunk.first);
    const rn_arrays to = rn_arrays_of(sides, rn_other_side(chunk.side), 0);
    rn_index places[RN_BUCKETS];
    for (uint b = 0; b < RN_BUCKETS; b++)
        places[b] = starts[get_group_id(0) * RN_BUCKETS + b];
    rn_scatter(to, from, chunk.count, rn_buckets_of(split), places);
}

kernel RN_GROUP_OF(1) void rn_fill_buckets(RN_SIDES_PARAMS, global const void *rn_all,
                                           global const ulong *rn_starts, RN_INPUT_PARAMS) {
    rn_fill_from_chunk(RN_SIDES, ((global const rn_plan *)rn_all)->split, rn_starts);
}

/* Sorting a segment. */

/* What a segment's keys have in common. */
typedef struct {
    uint bits; /* only this many of the last differ */
    bool is_flip;
    rn_rank flip;
} rn_survey;

/* Floats of one sign without NaNs are in the order of their bits, or in the reverse. */
static rn_survey rn_copy_and_survey(rn_arrays to, rn_arrays from, ulong count) {
    const rn_rank first = from.keys[0], sign = (rn_rank)1 << (RN_KEY_BITS - 1);
    rn_rank differences = 0, largest = 0;
    for (ulong i = 0; i < count; i++) {
        differences |= from.keys[i] ^ first;
        largest = max(largest, (rn_rank)from.keys[i]);
        rn_move(to, i, from, i);
    }
    const uint bits = min(rn_bits_in(differences), (uint)RN_KEY_BITS);
    if (!RN_KEY_INFINITY)
        return (rn_survey){bits};
    if (bits == RN_KEY_BITS || (largest & ~sign) > RN_KEY_INFINITY)
        return (rn_survey){RN_KEY_BITS};
    return (rn_survey){bits, true, -(rn_rank)((first >= sign) != RN_IS_DESCENDING)};
}

/* Sorts by `passes` digits of `width` bits that end with those that differ, going back and forth
 * from `from`. */
static void rn_sort_digits(rn_arrays from, rn_arrays to, ulong count, rn_survey keys, uint passes,
                           uint width) {
    rn_buckets by = {false,    sub_sat(keys.bits, passes * width), 1 << width, 0, keys.is_flip,
                     keys.flip};
    for (; passes--; by.shift += width) {
        rn_index places[1 << RN_WIDEST_DIGIT], next = 0;
        rn_count(from.keys, count, by, places);
        for (uint b = 0; b < by.count; b++) {
            const rn_index own = places[b];
            places[b] = next;
            next += own;
        }
        rn_scatter(to, from, count, by, places);
        const rn_arrays sorted = to;
        to = from;
        from = sorted;
    }
}

/* Sorts by insertion, but gives up if that takes many more moves than there are keys. */
static bool rn_try_inserting(rn_arrays all, ulong count) {
    long moves_left = RN_DIGITS;
    for (ulong i = 1; i < count && moves_left > 0; i++, moves_left++) {
        const rn_key key = all.keys[i];
        if (rn_rank_of(key) >= rn_rank_of(all.keys[i - 1]))
            continue;
        const rn_value value = RN_HAS_VALUES ? all.values[i] : 0;
        ulong place = i;
        for (; place && rn_rank_of(key) < rn_rank_of(all.keys[place - 1]); place--)
            rn_move(all, place, all, place - 1);
        all.keys[place] = key;
        if (RN_HAS_VALUES)
            all.values[place] = value;
        moves_left -= i - place;
    }
    return moves_left > 0;
}

static uint rn_divide_up(uint a, uint b) {
    return (a + b - 1) / b;
}

/* A few leading digits tell most keys apart, and insertion finishes those. Only if it gives up are
 * all digits sorted. Few keys have about as many buckets; more are limited by the cache. */
static void rn_sort_segment(rn_sides sides, rn_segment own) {
    const rn_arrays result = rn_arrays_of(sides, RN_IN_RESULT, own.first);
    const rn_arrays spare = rn_arrays_of(sides, RN_IN_SPARE, own.first);
    const uint count_bits = rn_bits_in(min(own.count, (ulong)UINT_MAX));
    const uint widest =
        own.count > RN_MOST_CACHED ? RN_DIGIT_BITS : clamp(count_bits, 4u, (uint)RN_WIDEST_DIGIT);
    uint telling_bits = own.count > RN_MOST_INSERTED ? count_bits + RN_MORE_TELLING_BITS : 0;
    for (uint side = own.side;; side = RN_IN_RESULT, telling_bits = RN_KEY_BITS) {
        const rn_survey keys = rn_copy_and_survey(side == RN_IN_RESULT ? spare : result,
                                                  rn_arrays_of(sides, side, own.first), own.count);
        const uint all_passes = rn_divide_up(keys.bits, widest);
        const uint few_passes = rn_divide_up(telling_bits, widest);
        const bool is_whole = all_passes <= few_passes + (own.count > RN_MOST_CACHED);
        const uint passes = is_whole ? all_passes : few_passes;
        if (side == RN_IN_SOURCE && passes % 2)
            rn_copy_and_survey(spare, result, own.count);
        if (passes)
            rn_sort_digits(passes % 2 ? spare : result, passes % 2 ? result : spare, own.count,
                           keys, passes, rn_divide_up(is_whole ? keys.bits : telling_bits, passes));
        if (is_whole || rn_try_inserting(result, own.count))
            return;
    }
}

kernel RN_GROUP_OF(1) void rn_sort_segments(RN_SIDES_PARAMS, global const void *rn_all,
                                            RN_INPUT_PARAMS) {
    global const rn_segment *rn_segments = ((global const rn_plan *)rn_all)->segments;
    const rn_segment rn_own = rn_all
                                  ? rn_segments[get_group_id(0)]
                                  : (rn_segment){0, rn_in_length(RN_INPUTS), RN_IN_SOURCE, false};
    if (rn_own.count)
        rn_sort_segment(RN_SIDES, rn_own);
}
