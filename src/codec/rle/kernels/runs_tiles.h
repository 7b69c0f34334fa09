/* What the encoders of runs share. The input is cut into tiles. The first pass leaves a note for
 * each, of one bit an element: a list of its runs' last elements if there are up to LISTED_RUNS,
 * and else a bitmap of them. `offsets` then has the number of runs before each tile. */
#pragma once
#include "codec/rle/kernels/element.h"
#include "codec/rle/kernels/report.h"
#include "codec/rle/kernels/search.h"

#define TILE_WORDS (TILE_ELEMENTS / 32)

static bool ends_run(global const unit *input, ulong count, ulong at) {
    return at + 1 == count || differ(load_element(input, at), load_element(input, at + 1));
}

#if !IS_MARKING
/* The first item also reports the number of runs. */
static bool has_room(global const ulong *offsets, ulong capacity, global rle_report *report) {
    ulong total = offsets[get_num_groups(0)];
    if (get_global_id(0) == 0) {
        report->size = total;
        if (total > capacity)
            report_fault(report, RLE_FAULT_NO_ROOM, 0);
    }
    return total <= capacity;
}

/* How far into the input the last run that ends before `tile` reaches. */
static ulong end_before(global const uint *notes, global const ulong *offsets, ulong tile) {
    ulong runs_before = offsets[tile];
    if (runs_before == 0)
        return 0;
    ulong low = offsets[tile - 1] < runs_before ? tile : 0;
    FIND_FIRST(ulong, after, low, tile, offsets[at] == runs_before)
    uint runs = runs_before - offsets[after - 1];
    global const uint *note = notes + (after - 1) * TILE_WORDS;
    if (runs <= LISTED_RUNS)
        return (after - 1) * TILE_ELEMENTS + ((global const ushort *)note)[runs - 1] + 1;
    uint word = TILE_WORDS - 1;
    while (note[word] == 0)
        word--;
    return (after - 1) * TILE_ELEMENTS + word * 32 + 32 - clz(note[word]);
}

/* A tile is so short that only its first run can be too long, for a type of 16 bits or more. */
static void check_fits(global rle_report *report, ulong number) {
    if (number > MAX_COUNT)
        report_fault(report, RLE_FAULT_NARROW_COUNTS, 0);
}
#endif
