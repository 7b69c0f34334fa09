/* Scans on a GPU. A tile stays in registers from its loads to its stores. */
#include "algo/kernels/tile.h"

#include "algo/kernels/lead.h"

static void rn_load_tile(rn_inputs c, rn_index first, bool is_whole, rn_state own[][RN_RUN]) {
    if (is_whole) {
        rn_raw_run raw[RN_ROWS];
        RN_EACH (row, RN_ROWS)
            rn_load_run(c, first + row * RN_ROW, &raw[row]);
        RN_EACH (row, RN_ROWS)
            rn_lift_run(c, first + row * RN_ROW, &raw[row], own[row]);
        return;
    }
    const rn_index length = rn_in_length(c);
    RN_EACH (row, RN_ROWS)
        RN_EACH (k, RN_RUN) {
            const rn_index i = first + row * RN_ROW + k;
            own[row][k] = i < length ? rn_state_at(c, i) : rn_none();
        }
}

#if RN_COMPACTS
static void rn_emit(rn_inputs c, rn_outputs out, rn_index i, rn_state before, rn_state own) {
#if RN_SPLITS
    if (!own.count)
        out.second[i - before.count] = rn_in_at(c, i);
#endif
    if (!own.count)
        return;
#if RN_RESTARTS
    if (i)
        out.to[before.count - 1] = rn_result(c, before);
#ifdef RN_HAS_RUN_KEYS
    out.second[before.count] = RN_KEY(at)(c, i);
#endif
#elif RN_FOLDS
    out.to[before.count] = rn_scanned(c, before, own);
#else
    out.to[before.count] = rn_in_at(c, i);
#endif
}
#endif

static void rn_store_run(rn_inputs c, rn_outputs out, rn_index first, bool is_whole,
                         rn_state before, const rn_state *own) {
#if RN_COMPACTS
    RN_EACH (k, RN_RUN) {
        if (!RN_SPLITS || is_whole || first + k < rn_in_length(c))
            rn_emit(c, out, first + k, before, own[k]);
        before = rn_join(c, before, own[k]);
    }
#else
    rn_to_type results[RN_RUN];
    RN_EACH (k, RN_RUN) {
        results[k] = rn_scanned(c, before, own[k]);
        before = rn_join(c, before, own[k]);
    }
    if (is_whole) {
        RN_WRITE_RUN(rn_to_type, out.to + first, results);
        return;
    }
    RN_EACH (k, RN_RUN)
        if (first + k < rn_in_length(c))
            out.to[first + k] = results[k];
#endif
}

static void rn_scan_tile(rn_inputs c, rn_outputs out, global rn_board_type *board,
                         local rn_tile_memory *shared, uint tile) {
    const rn_index first = rn_first_of(tile, rn_team());
    const bool is_whole = (rn_index)(tile + 1) * RN_TILE <= rn_in_length(c);
    rn_state own[RN_ROWS][RN_RUN], in_team[RN_ROWS], of_team = rn_none(), through;
    rn_load_tile(c, first, is_whole, own);
    RN_EACH (row, RN_ROWS) {
        rn_state of_row;
        in_team[row] = rn_join(c, of_team, rn_scan_team(c, rn_fold_run(c, own[row]), &of_row));
        of_team = rn_join(c, of_team, of_row);
    }
    const rn_state before = rn_scan_tiles(c, out, board, shared, tile, of_team, &through);
    if (!rn_fits(out, through, rn_end_of(c, tile)))
        return;
    out = rn_place_rest(out);
    RN_EACH (row, RN_ROWS)
        rn_store_run(c, out, first + row * RN_ROW, is_whole, rn_join(c, before, in_team[row]),
                     own[row]);
}

RN_GROUP_KERNEL rn_scan(global rn_board_type *rn_board, rn_index rn_never, RN_OUTPUT_PARAMS,
                        RN_INPUT_PARAMS) {
    local rn_tile_memory rn_shared;
    const uint rn_tile = rn_claim_tile(rn_board, &rn_shared.tile);
    const rn_touches rn_ahead = rn_fetch_ahead(RN_INPUTS, rn_tile);
    /* Without subgroups an empty tile is cheaper than a way around the barriers. */
    if (RN_LANES == 1 || rn_is_needed(RN_INPUTS, rn_tile))
        rn_scan_tile(RN_INPUTS, RN_OUTPUTS, rn_board, &rn_shared, rn_tile);
    rn_end_fetch(rn_ahead, rn_never, rn_board);
}
