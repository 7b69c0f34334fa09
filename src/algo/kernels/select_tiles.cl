/* Select, partition and unique with subgroups. Each team packs its values in local memory before
 * the tile knows where they go: marked ones from the bottom, and a partition's others from the
 * top. They then leave in whole, aligned words. */
#include "algo/kernels/tile.h"

#include "algo/kernels/lead.h"

/* Elements in a word, if that is several. */
#define RN_PACK                                                                                    \
    (RN_IS_ALIGNED && sizeof(rn_to_type) < 4 && 4 % sizeof(rn_to_type) == 0                        \
         ? 4 / sizeof(rn_to_type)                                                                  \
         : 1)

/* `passed` of the team's positions come before the row, and `of_team` is their state. */
static rn_state rn_stage_row(rn_inputs c, local rn_to_type *stage, rn_state of_team, uint passed,
                             const rn_in_value *values, const bool *marks) {
    rn_state own = rn_none(), of_row;
    RN_EACH (k, RN_RUN)
        own.count += marks[k];
    uint slot = of_team.count + rn_scan_team(c, own, &of_row).count;
    uint top = RN_TEAM_SPAN - 1 - (passed + rn_lane() * RN_RUN - slot);
    RN_EACH (k, RN_RUN) {
        if (RN_SPLITS || marks[k])
            stage[RN_SPLITS && !marks[k] ? top : slot] = values[k];
        slot += marks[k];
        top -= !marks[k];
    }
    return rn_join(c, of_team, of_row);
}

static rn_state rn_stage_whole(rn_inputs c, local rn_to_type *stage, rn_index first) {
    rn_raw_run raw[RN_ROWS];
    RN_EACH (row, RN_ROWS)
        rn_load_run(c, first + row * RN_ROW, &raw[row]);
    rn_state of_team = rn_none();
    RN_EACH (row, RN_ROWS) {
        rn_in_value values[RN_RUN];
        bool marks[RN_RUN];
        rn_mark_run(c, first + row * RN_ROW, &raw[row], values, marks);
        of_team = rn_stage_row(c, stage, of_team, row * RN_ROW, values, marks);
    }
    return of_team;
}

static rn_state rn_stage_part(rn_inputs c, local rn_to_type *stage, rn_index first, uint count) {
    rn_state of_team = rn_none();
#pragma nounroll
    for (uint passed = 0; passed < count; passed += RN_ROW) {
        rn_in_value values[RN_RUN];
        bool marks[RN_RUN];
        RN_EACH (k, RN_RUN)
            marks[k] = passed + rn_lane() * RN_RUN + k < count &&
                       RN_READ_ITEM(c, first + passed + k, &values[k]);
        of_team = rn_stage_row(c, stage, of_team, passed, values, marks);
    }
    return of_team;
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

static void rn_select_tile(rn_inputs c, rn_outputs out, global rn_board_type *board,
                           local rn_tile_memory *shared, local rn_to_type *stage, uint tile) {
    const rn_index first = rn_first_of(tile, rn_team()), begin = first - rn_lane() * RN_RUN;
    const uint count = min(sub_sat(rn_in_length(c), begin), (rn_index)RN_TEAM_SPAN);
    const rn_state of_team = count == RN_TEAM_SPAN ? rn_stage_whole(c, stage, first)
                                                   : rn_stage_part(c, stage, first, count);
    rn_state through;
    const rn_state before = rn_scan_tiles(c, out, board, shared, tile, of_team, &through);
    if (!rn_fits(out, through, rn_end_of(c, tile)))
        return;
    rn_unstage(out.to, before.count, stage, 1, of_team.count);
#if RN_SPLITS
    rn_unstage(RN_APPENDS_REST ? out.to : out.second,
               begin - before.count + (RN_APPENDS_REST ? *out.count : 0), stage + RN_TEAM_SPAN - 1,
               -1, count - of_team.count);
#endif
}

RN_GROUP_KERNEL rn_scan(global rn_board_type *rn_board, rn_index rn_never, RN_OUTPUT_PARAMS,
                        RN_INPUT_PARAMS) {
    local rn_tile_memory rn_shared;
    local rn_to_type rn_stage[RN_TILE];
    const uint rn_tile = rn_claim_tile(rn_board, &rn_shared.tile);
    const rn_touches rn_ahead = rn_fetch_ahead(RN_INPUTS, rn_tile);
    if (rn_is_needed(RN_INPUTS, rn_tile))
        rn_select_tile(RN_INPUTS, RN_OUTPUTS, rn_board, &rn_shared,
                       rn_stage + rn_team() * RN_TEAM_SPAN, rn_tile);
    rn_end_fetch(rn_ahead, rn_never, rn_board);
}
