/* Select, partition and unique with subgroups. Each team packs RN_BATCH rows of values in local
 * memory, marked ones from the bottom and a partition's others from the top, and they leave in
 * whole, aligned words.
 *
 * If that is all of its rows, it packs them before the tile knows where they go. Where local memory
 * is too scarce to keep enough tiles waiting so, a team first only counts, and then reads each
 * batch again from the cache. */
#include "algo/kernels/tile.h"

#define RN_STAGE (RN_BATCH * RN_ROW)

/* Elements in a word, if that is several. */
#define RN_PACK                                                                                    \
    (RN_IS_ALIGNED && sizeof(rn_to_type) < 4 && 4 % sizeof(rn_to_type) == 0                        \
         ? 4 / sizeof(rn_to_type)                                                                  \
         : 1)

/* `passed` of the batch's positions come before the row, and `so_far` is their state. */
static rn_state rn_stage_row(rn_inputs c, local rn_to_type *stage, rn_state so_far, uint passed,
                             const rn_in_value *values, const bool *marks) {
    rn_state own = rn_none(), of_row;
    RN_EACH (k, RN_RUN)
        own.count += marks[k];
    uint slot = so_far.count + rn_scan_team(c, own, &of_row).count;
    uint top = RN_STAGE - 1 - (passed + rn_lane() * RN_RUN - slot);
    RN_EACH (k, RN_RUN) {
        if (RN_SPLITS || marks[k])
            stage[marks[k] ? slot : top] = values[k];
        slot += marks[k];
        top -= !marks[k];
    }
    return rn_join(c, so_far, of_row);
}

static rn_state rn_stage_whole(rn_inputs c, local rn_to_type *stage, rn_index first) {
    rn_raw_run raw[RN_BATCH];
    RN_EACH (row, RN_BATCH)
        rn_load_run(c, first + row * RN_ROW, &raw[row]);
    rn_state so_far = rn_none();
    RN_EACH (row, RN_BATCH) {
        rn_in_value values[RN_RUN];
        bool marks[RN_RUN];
        rn_mark_run(c, first + row * RN_ROW, &raw[row], values, marks);
        so_far = rn_stage_row(c, stage, so_far, row * RN_ROW, values, marks);
    }
    return so_far;
}

static rn_state rn_stage_part(rn_inputs c, local rn_to_type *stage, rn_index first, uint count) {
    rn_state so_far = rn_none();
#pragma nounroll
    for (uint passed = 0; passed < count; passed += RN_ROW) {
        rn_in_value values[RN_RUN];
        bool marks[RN_RUN];
        RN_EACH (k, RN_RUN)
            marks[k] = passed + rn_lane() * RN_RUN + k < count &&
                       RN_READ_ITEM(c, first + passed + k, &values[k]);
        so_far = rn_stage_row(c, stage, so_far, passed, values, marks);
    }
    return so_far;
}

/* How many of the `most` positions from `begin` exist. */
static uint rn_count_from(rn_inputs c, rn_index begin, uint most) {
    return min(sub_sat(rn_in_length(c), begin), (rn_index)most);
}

static rn_state rn_stage_batch(rn_inputs c, local rn_to_type *stage, uint tile, rn_index begin) {
    const rn_index first = begin + rn_lane() * RN_RUN;
    return rn_is_whole(c, tile) ? rn_stage_whole(c, stage, first)
                                : rn_stage_part(c, stage, first, rn_count_from(c, begin, RN_STAGE));
}

/* to[first + k] = from[k * direction], for each k under `count`. */
static void rn_unstage(global rn_to_type *to, rn_index first, local const rn_to_type *from,
                       int direction, uint count) {
    const uint head = min(count, (uint)-first % (uint)RN_PACK);
    const uint words = (count - head) / RN_PACK, tail = head + words * RN_PACK;
    to += first;
#pragma unroll 4
    for (uint word = rn_lane(); word < words; word += RN_LANES) {
        const int at = head + word * RN_PACK;
        union {
            rn_to_type elements[RN_PACK];
            uint bits;
        } pack;
        RN_EACH (k, RN_PACK)
            pack.elements[k] = from[(at + (int)k) * direction];
        if (RN_PACK > 1)
            *(global uint *)(to + at) = pack.bits;
        else
            to[at] = pack.elements[0];
    }
    if (rn_lane() < head)
        to[rn_lane()] = from[(int)rn_lane() * direction];
    if (RN_PACK > 1 && tail + rn_lane() < count)
        to[tail + rn_lane()] = from[(int)(tail + rn_lane()) * direction];
}

static void rn_unstage_batch(rn_inputs c, rn_outputs out, local const rn_to_type *stage,
                             rn_index begin, rn_state before, rn_state of_batch) {
    rn_unstage(out.to, before.count, stage, 1, of_batch.count);
#if RN_SPLITS
    rn_unstage(RN_APPENDS_REST ? out.to : out.second,
               begin - before.count + (RN_APPENDS_REST ? *out.count : 0), stage + RN_STAGE - 1, -1,
               rn_count_from(c, begin, RN_STAGE) - of_batch.count);
#endif
}

static rn_state rn_count_team(rn_inputs c, uint tile, rn_index begin) {
    rn_state own = rn_none();
    if (rn_is_whole(c, tile))
        own = rn_fold_rows(c, own, begin + rn_lane() * RN_RUN, RN_ROW);
    else
        for (uint k = rn_lane(); k < rn_count_from(c, begin, RN_TEAM_SPAN); k += RN_LANES)
            own = rn_join(c, own, rn_state_at(c, begin + k));
    return rn_fold_team(c, own);
}

static void rn_select_tile(rn_inputs c, rn_outputs out, global rn_board_type *board,
                           local rn_tile_memory *shared, local rn_to_type *stage, uint tile) {
    const rn_index begin = (rn_index)tile * RN_TILE + rn_team() * RN_TEAM_SPAN;
    const rn_state of_team =
        RN_BATCH == RN_ROWS ? rn_stage_batch(c, stage, tile, begin) : rn_count_team(c, tile, begin);
    rn_state through;
    rn_state before = rn_scan_tiles(c, out, board, shared, tile, of_team, &through);
    if (!rn_fits(out, through, rn_end_of(c, tile)))
        return;
#if RN_BATCH == RN_ROWS
    rn_unstage_batch(c, out, stage, begin, before, of_team);
#else
#pragma nounroll
    for (uint passed = 0; passed < RN_TEAM_SPAN; passed += RN_STAGE) {
        const rn_state of_batch = rn_stage_batch(c, stage, tile, begin + passed);
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        rn_unstage_batch(c, out, stage, begin + passed, before, of_batch);
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        before = rn_join(c, before, of_batch);
    }
#endif
}

RN_GROUP_KERNEL rn_scan(global rn_board_type *rn_board, rn_index rn_span, RN_OUTPUT_PARAMS,
                        RN_INPUT_PARAMS) {
    local rn_tile_memory rn_shared;
    local rn_to_type rn_stages[RN_TEAMS][RN_STAGE];
    const uint rn_tile = rn_claim_tile(rn_board, &rn_shared.tile);
    rn_fetch_ahead(RN_INPUTS, rn_tile);
    if (rn_is_needed(RN_INPUTS, rn_tile))
        rn_select_tile(RN_INPUTS, RN_OUTPUTS, rn_board, &rn_shared, rn_stages[rn_team()], rn_tile);
}
