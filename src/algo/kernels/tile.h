/* A group's tile. Each team has a range of it in RN_ROWS rows, and each of its lanes has a run of
 * every row, so that wide accesses lie side by side. */
#pragma once
#include "algo/kernels/emit.h"
#include "algo/kernels/totals.h"

#define RN_ROW (RN_LANES * RN_RUN)
#define RN_TEAM_SPAN (RN_ROW * RN_ROWS)
#define RN_TILE (RN_TEAM_SPAN * RN_TEAMS)

static rn_index rn_first_of(uint tile, uint team) {
    return (rn_index)tile * RN_TILE + team * RN_TEAM_SPAN + rn_lane() * RN_RUN;
}

/* Tile 0 runs even if the input is empty. */
static bool rn_is_needed(rn_inputs c, uint tile) {
    return tile == 0 || (rn_index)tile * RN_TILE < rn_in_length(c);
}

static rn_index rn_end_of(rn_inputs c, uint tile) {
    return min((rn_index)(tile + 1) * RN_TILE, rn_in_length(c));
}

/* Asks for the input of a later tile. Memory then stays busy while tiles wait for each other, and
 * each tile's own loads are quick, so that none keeps many others waiting. */
static void rn_fetch_ahead(rn_inputs c, uint tile) {
#if RN_LEAD
    const rn_index first = (rn_index)(tile + RN_LEAD) * RN_TILE;
    if (first + RN_TILE > rn_in_length(c))
        return;
    rn_in_prefetch(c, first, RN_TILE);
#if RN_HAS_OWN_KEYS
    rn_keys_prefetch(c, first, RN_TILE);
#endif
#endif
}

static bool rn_is_whole(rn_inputs c, uint tile) {
    return (rn_index)(tile + 1) * RN_TILE <= rn_in_length(c);
}

#if RN_LANES > 1
#include "algo/kernels/look_back.h"

static rn_state rn_recompute_tile(rn_inputs c, uint tile) {
    rn_state total = rn_none();
#pragma nounroll
    for (uint team = 0; team < RN_TEAMS; team++) {
        rn_state of_team = rn_none();
#pragma nounroll
        for (uint row = 0; row < RN_ROWS; row++) {
            const rn_index first = rn_first_of(tile, team) + row * RN_ROW;
            rn_raw_run raw;
            rn_load_run(c, first, &raw);
            of_team = rn_join(c, of_team, rn_fold_team(c, rn_total_of_run(c, first, &raw)));
        }
        total = rn_join(c, total, of_team);
    }
    return total;
}

typedef ulong rn_board_type;
#else
typedef rn_state rn_board_type; /* what rn_spine has left */

static uint rn_claim_tile(global rn_board_type *board, local uint *claimed) {
    return get_group_id(0);
}
#endif

typedef struct {
    rn_state teams[RN_TEAMS], before;
    uint tile;
} rn_tile_memory;

/* From this team's total, gives the state of the input before the team, and in `through` up to the
 * tile's end. The last tile concludes, unless an earlier launch has. */
static rn_state rn_scan_tiles(rn_inputs c, rn_outputs out, global rn_board_type *board,
                              local rn_tile_memory *shared, uint tile, rn_state of_team,
                              rn_state *through) {
    rn_state total;
    const rn_state in_tile = rn_scan_teams(c, shared->teams, of_team, &total);
#if RN_LANES > 1
    if (rn_team() == 0) {
        const rn_state found = rn_look_back(c, board, tile, total);
        if (rn_lane() == 0)
            shared->before = found;
    }
    barrier(RN_IS_IN_PLACE ? CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
    const rn_state before = shared->before;
#else
    const rn_state before = tile ? board[tile - 1] : rn_none();
#endif
    *through = rn_join(c, before, total);
    const bool concludes = !RN_APPENDS_REST && (RN_LANES > 1 || get_num_groups(0) == 1);
    if (rn_item() == 0 && concludes && rn_end_of(c, tile) == rn_in_length(c))
        rn_conclude(c, out, *through);
    return rn_join(c, before, in_tile);
}
