/* Writes lists and strings from the runs' ends. An item takes a part of the mask at y: `share`
 * cells.
 */
#include "codec/rle/kernels/masks.h"

typedef struct part {
    size_t number, first_run, end_run;
    size_t mask_run; /* the mask's first */
} part;

static part own_part(global const ulong *first_runs, uint mask_cells, uint share) {
    global const ulong *own = first_runs + OWN_ID(1) * mask_cells;
    uint cell = OWN_ID(0) * share;
    return (part){OWN_ID(1) * get_global_size(0) + OWN_ID(0), own[cell],
                  own[min(cell + share, mask_cells)], own[0]};
}

/* A walk along a mask's runs. */
typedef struct walk {
    uint end, latest, older; /* the counts of the last two runs */
    uint place;              /* in the mask, but at most 3 */
} walk;

static walk walk_from(global const uint *ends, part p) {
    uint place = min(p.first_run - p.mask_run, (size_t)3), before[3];
#pragma unroll
    for (uint k = 0; k < 3; k++)
        before[k] = k < place && p.first_run < p.end_run ? ends[p.first_run - 1 - k] : 0;
    return (walk){before[0], before[0] - before[1], before[1] - before[2], place};
}

/* From the fourth count on, a string holds the difference from the one of the same colour. */
static int next_number(walk *w, uint end) {
    int number = end - w->end - (w->place > 2 ? w->older : 0);
    *w = (walk){end, end - w->end, w->latest, min(w->place + 1, 3u)};
    return number;
}

static uint digits_of(int number) {
    uint bits_with_sign = 33 - clz((number ^ number >> 31) | 1);
    return (bits_with_sign + DIGIT_BITS - 1) / DIGIT_BITS;
}

/* Gives the mask its offset, which is `start` for its first part. False if there is no room. */
static bool publish(part p, ulong start, ulong size, ulong capacity, global ulong *offsets,
                    global rle_report *report) {
    if (p.number == 0)
        report_size(report, size, offsets && size > capacity);
    if (size > capacity)
        return false;
    if (OWN_ID(0) == 0)
        offsets[OWN_ID(1)] = start;
    if (p.number == 0)
        offsets[get_global_size(1)] = size;
    return true;
}

WALKING_KERNEL void write_lists(global const uint *ends, global const ulong *first_runs,
                                uint mask_cells, uint share, ulong capacity, global uint *counts,
                                global ulong *offsets, global rle_report *report) {
    part p = own_part(first_runs, mask_cells, share);
    if (!publish(p, p.first_run, first_runs[get_global_size(1) * mask_cells], capacity, offsets,
                 report))
        return;
    for (size_t run = p.first_run; run < p.end_run; run++)
        counts[run] = ends[run] - (run > p.mask_run ? ends[run - 1] : 0);
}

/* If there was no room to list the ends, every run counts as its longest number. */
WALKING_KERNEL void measure_strings(global const uint *ends, global const ulong *first_runs,
                                    uint mask_cells, uint share, ulong capacity, uint pixels,
                                    global ulong *sizes) {
    part p = own_part(first_runs, mask_cells, share);
    uint size = 0;
    if (first_runs[get_global_size(1) * mask_cells] > capacity) {
        size = (p.end_run - p.first_run) * digits_of(pixels);
    } else {
        walk w = walk_from(ends, p);
        for (size_t run = p.first_run; run < p.end_run; run++)
            size += digits_of(next_number(&w, ends[run]));
    }
    sizes[p.number] = size;
}

WALKING_KERNEL void write_strings(global const uint *ends, global const ulong *first_runs,
                                  uint mask_cells, uint share, ulong capacity,
                                  global const ulong *first_characters, global uchar *strings,
                                  global ulong *offsets, global rle_report *report) {
    part p = own_part(first_runs, mask_cells, share);
    size_t at = first_characters[p.number];
    if (!publish(p, at, first_characters[get_global_size(0) * get_global_size(1)], capacity,
                 offsets, report))
        return;
    walk w = walk_from(ends, p);
    for (size_t run = p.first_run; run < p.end_run; run++) {
        int number = next_number(&w, ends[run]);
        for (; (uint)number + MORE_DIGITS / 2 >= MORE_DIGITS; number >>= DIGIT_BITS)
            strings[at++] = FIRST_CHARACTER + MORE_DIGITS + (number & DIGIT_MASK);
        strings[at++] = FIRST_CHARACTER + (number & DIGIT_MASK);
    }
}
