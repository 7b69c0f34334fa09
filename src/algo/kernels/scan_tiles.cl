/* Scans on a GPU. A tile stays in registers from its loads to its stores. */
#include "algo/kernels/tile.h"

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

/* Leaves 32 marks to a register while the tile waits. */
static void rn_pack_marks(rn_state own[][RN_RUN]) {
#if RN_COUNTS
    uint bits[(RN_ROWS * RN_RUN + 31) / 32] = {0};
    RN_EACH (k, RN_ROWS * RN_RUN)
        bits[k / 32] |= (uint)own[k / RN_RUN][k % RN_RUN].count << k % 32;
    RN_EACH (k, sizeof bits / sizeof *bits)
        bits[k] = rn_hide(bits[k]);
    RN_EACH (k, RN_ROWS * RN_RUN)
        own[k / RN_RUN][k % RN_RUN].count = bits[k / 32] >> k % 32 & 1;
#endif
}

#if RN_COMPACTS
/* What is stored but is no part of the states is read again, from the cache. */
#ifdef RN_HAS_RUN_KEYS
#define RN_EXTRA(part) RN_KEY(part)
#else
#define RN_EXTRA(part) rn_in_##part
#endif

static void rn_emit(rn_inputs c, rn_outputs out, rn_index i, rn_state before, rn_state own,
                    RN_EXTRA(element) extra) {
#if RN_SPLITS
    if (!own.count && i < rn_in_length(c))
        out.second[i - before.count] = rn_in_value_of(c, extra, i);
#endif
    if (!own.count)
        return;
#if RN_RESTARTS
    if (i)
        out.to[before.count - 1] = rn_result(c, before);
#ifdef RN_HAS_RUN_KEYS
    out.second[before.count] = RN_KEY(value_of)(c, extra, i);
#endif
#elif RN_FOLDS
    out.to[before.count] = rn_scanned(c, before, own);
#else
    out.to[before.count] = rn_in_value_of(c, extra, i);
#endif
}

static void rn_store_run(rn_inputs c, rn_outputs out, rn_index first, bool is_whole,
                         rn_state before, const rn_state *own) {
    RN_EXTRA(element) extras[RN_RUN];
    if (is_whole)
        RN_EXTRA(read_run)(c, first, extras);
    else
        RN_EACH (k, RN_RUN)
            if (first + k < rn_in_length(c))
                extras[k] = RN_EXTRA(read)(c, first + k);
    RN_EACH (k, RN_RUN) {
        rn_emit(c, out, first + k, before, own[k], extras[k]);
        before = rn_join(c, before, own[k]);
    }
}
#else
static void rn_store_run(rn_inputs c, rn_outputs out, rn_index first, bool is_whole,
                         rn_state before, const rn_state *own) {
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
}
#endif

static void rn_scan_tile(rn_inputs c, rn_outputs out, global rn_board_type *board,
                         local rn_tile_memory *shared, uint tile) {
    const rn_index first = rn_first_of(tile, rn_team());
    const bool is_whole = rn_is_whole(c, tile);
    rn_state own[RN_ROWS][RN_RUN], in_team[RN_ROWS], of_team = rn_none(), through;
    rn_load_tile(c, first, is_whole, own);
    RN_EACH (row, RN_ROWS) {
        rn_state of_row;
        in_team[row] = rn_join(c, of_team, rn_scan_team(c, rn_fold_run(c, own[row]), &of_row));
        of_team = rn_join(c, of_team, of_row);
    }
    rn_pack_marks(own);
    const rn_state before = rn_scan_tiles(c, out, board, shared, tile, of_team, &through);
    if (!rn_fits(out, through, rn_end_of(c, tile)))
        return;
    out = rn_place_rest(out);
    RN_EACH (row, RN_ROWS)
        rn_store_run(c, out, first + row * RN_ROW, is_whole, rn_join(c, before, in_team[row]),
                     own[row]);
}

RN_GROUP_KERNEL rn_scan(global rn_board_type *rn_board, rn_index rn_span, RN_OUTPUT_PARAMS,
                        RN_INPUT_PARAMS) {
    local rn_tile_memory rn_shared;
    const uint rn_tile = rn_claim_tile(rn_board, &rn_shared.tile);
    rn_fetch_ahead(RN_INPUTS, rn_tile);
    /* Without subgroups an empty tile is cheaper than a way around the barriers. */
    if (RN_LANES == 1 || rn_is_needed(RN_INPUTS, rn_tile))
        rn_scan_tile(RN_INPUTS, RN_OUTPUTS, rn_board, &rn_shared, rn_tile);
}
