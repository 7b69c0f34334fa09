/* Finds the runs of an array on a CPU, in the two passes of runs_encode.cl. A subgroup makes each
 * tile's note, which is always a bitmap, and then one item walks it. */
#include "codec/rle/kernels/runs_tiles.h"

/* Elements of an unknown size would be gathered byte by byte, so those get one item. */
#define WORD_ITEMS (KNOWN_BYTES ? 32 : 1)

kernel __attribute__((reqd_work_group_size(WORD_ITEMS, 1, 1))) void
mark_tiles(global const unit *input, ulong count, global uint *notes, global unit *kept_values,
           global ulong *run_counts, global rle_report *report) {
    ulong tile = get_group_id(0);
    uint runs = 0;
    for (uint word = 0; word < TILE_WORDS; word++) {
        ulong first = tile * TILE_ELEMENTS + word * 32, at = first + get_local_id(0);
        uint ends = 0;
#if KNOWN_BYTES
        if (first + 32 < count)
            ends = sub_group_ballot(differ(load_element(input, at), load_element(input, at + 1))).x;
        else
            ends = sub_group_ballot(at < count && ends_run(input, count, at)).x;
#else
        for (; at < min(first + 32, count); at++)
            ends |= (uint)ends_run(input, count, at) << at % 32;
#endif
        notes[tile * TILE_WORDS + word] = ends;
        runs += popcount(ends);
    }
    run_counts[tile] = runs;
    if (tile == 0)
        report_clear(report);
}

#if !IS_MARKING
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
emit_runs(global const unit *input, global const uint *notes, global const unit *kept_values,
          global const ulong *offsets, ulong capacity, global unit *values, global COUNT *counts,
          global rle_report *report) {
    ulong tile = get_group_id(0), origin = tile * TILE_ELEMENTS, run = offsets[tile];
    if (!has_room(offsets, capacity, report) || run == offsets[tile + 1])
        return;
    global const uint *note = notes + tile * TILE_WORDS;
    ulong previous = HAS_ENDS ? 0 : end_before(notes, offsets, tile), longest = 0;
    for (uint pair = 0; pair < TILE_WORDS / 2; pair++) {
        for (ulong ends = ((global const ulong *)note)[pair]; ends; ends &= ends - 1, run++) {
            ulong end = origin + pair * 64 + ctz(ends) + 1;
            store_element(values, run, load_element(input, end - 1));
            counts[run] = end - previous;
            longest |= end - previous;
            previous = HAS_ENDS ? 0 : end;
        }
    }
    check_fits(report, longest);
}
#endif
