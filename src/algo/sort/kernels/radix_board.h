/* Where each tile's keys go, found within the pass. One launch beforehand counts every digit of all
 * keys. A tile then posts its counts on a board, adds up those of the tiles before it until it
 * meets a prefix, and posts its own prefix. A tile that has waited for RN_PATIENCE polls counts the
 * missing one itself, so none depends on another's progress. Passes take turns with two boards, and
 * each clears the other. There are fewer than 2^30 keys. */
#include "algo/sort/kernels/radix_group.h"

#define RN_PASSES ((RN_KEY_BITS + RN_DIGIT_BITS - 1) / RN_DIGIT_BITS)

/* A post is one of these, or'd with a count; or zero. */
#define RN_OWN_COUNT (1u << 30)
#define RN_PREFIX (1u << 31)

/* `through` starts as zero, and gets for each pass the keys with up to each digit. */
static void rn_count_all(global const rn_key *keys, rn_index count, global uint *through,
                         local uint *counters, local uint *room) {
    for (uint i = rn_item(); i < RN_PASSES * RN_DIGITS * RN_COPIES; i += RN_GROUP)
        counters[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint tile = get_group_id(0); tile * RN_TILE < count; tile += get_num_groups(0))
        rn_count_keys(counters, keys + tile * RN_TILE, rn_length_of(tile, count), 0, RN_PASSES,
                      RN_COPIES);
#pragma nounroll
    for (uint own = rn_item(), pass = 0; pass < RN_PASSES; pass++, own += RN_DIGITS) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint sum = 0;
        if (rn_is_digit())
            RN_EACH (k, RN_COPIES)
                sum += counters[own * RN_COPIES + (own / (RN_TEAM / RN_COPIES) + k) % RN_COPIES];
        sum = rn_sum_through(sum, room);
        if (rn_is_digit())
            atomic_add(&through[own], sum);
    }
}

kernel RN_GROUP_OF(RN_GROUP) void rn_count_digits(global const void *rn_keys,
                                                  global uint *rn_through, local uint *rn_given,
                                                  RN_INPUT_PARAMS) {
    RN_LOCAL_MEMORY(uint, rn_counters, RN_PASSES * RN_DIGITS * RN_COPIES, rn_given);
    local uint rn_room[RN_SUM_ROOM];
    rn_count_all((global const rn_key *)rn_keys, rn_in_length(RN_INPUTS), rn_through, rn_counters,
                 rn_room);
}

/* For radix_tiles.cl. */

typedef struct {
    global const uint *through;
    global uint *board, *next_board;
} rn_guide;

/* The first board follows `through`. */
#define RN_GUIDE_PARAMS uint rn_board, uint rn_next_board, global uint *rn_all
#define RN_GUIDE ((rn_guide){rn_all, rn_all + rn_board, rn_all + rn_next_board})

static uint rn_own_tile(void) {
    return RN_REVERSES_TILES ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0);
}

static rn_index rn_known_start(rn_guide guide, uint shift) {
    guide.next_board[rn_own_tile() * RN_DIGITS + rn_item()] = 0;
    return rn_keys_under(guide.through + shift / RN_DIGIT_BITS * RN_DIGITS, rn_item());
}

static void rn_post(rn_guide guide, uint tile, uint post) {
    atomic_store_explicit(guide.board + tile * RN_DIGITS + rn_item(), post, memory_order_relaxed);
}

/* A digit's way back: the keys that it has met, and the tiles that are left before those. */
typedef struct {
    uint sum, left;
} rn_walk;

/* Goes back as far as there are posts, reading a few at once. */
static rn_walk rn_walk_back(rn_guide guide, rn_walk walk) {
    for (uint polls = 0; walk.left && polls < RN_PATIENCE;) {
        uint posts[RN_POLLED];
        RN_EACH (k, RN_POLLED)
            posts[k] = atomic_load_explicit(guide.board + sub_sat(walk.left, k + 1) * RN_DIGITS +
                                                rn_item(),
                                            memory_order_relaxed);
        bool goes_on = true;
        RN_EACH (k, RN_POLLED) {
            goes_on &= (walk.left != 0) & (posts[k] != 0);
            walk.sum += goes_on ? posts[k] % RN_OWN_COUNT : 0;
            walk.left = !goes_on ? walk.left : posts[k] & RN_PREFIX ? 0 : walk.left - 1;
        }
        polls += !posts[0];
    }
    return walk;
}

/* The way out: the group counts the nearest tile that any digit lacks, until none does. Every item
 * calls it. */
static rn_walk rn_count_missing(rn_guide guide, rn_walk walk, global const rn_key *keys, uint shift,
                                local uint *counters, local uint *missing) {
    for (uint left; (left = *missing);) {
        if (rn_is_digit())
            counters[rn_item()] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        *missing = 0;
#pragma nounroll
        for (uint i = rn_item(); i < RN_TILE; i += RN_GROUP)
            atomic_inc(&counters[rn_digit_of(keys[(left - 1) * RN_TILE + i], shift)]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (walk.left == left) {
            atomic_cmpxchg(guide.board + (left - 1) * RN_DIGITS + rn_item(), 0,
                           RN_OWN_COUNT | counters[rn_item()]);
            walk = rn_walk_back(guide, (rn_walk){walk.sum + counters[rn_item()], left - 1});
        }
        if (walk.left)
            atomic_max(missing, walk.left);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return walk;
}
