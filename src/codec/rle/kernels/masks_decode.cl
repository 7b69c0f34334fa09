/* Paints a batch of masks from their runs. On a GPU, a mask's ends are kept at the offset of its
 * input. */
#include "codec/rle/kernels/group.h"
#include "codec/rle/kernels/masks.h"
#include "codec/rle/kernels/report.h"
#include "codec/rle/kernels/search.h"

#define ITEM_INPUTS 4
#define STEP_INPUTS (GROUP_ITEMS * ITEM_INPUTS)

/* A group's progress through one mask. */
typedef struct reader {
    global rle_report *report;
    global uint *ends;
    ulong begin, size;
    ulong runs, reach; /* so far */
    uint even, odd;    /* the latest counts of each colour, but for the mask's first */
} reader;

/* A mask whose offsets are invalid has no input. */
static reader start_reading(global const ulong *offsets, ulong input_size, global uint *ends,
                            global rle_report *report) {
    ulong begin = offsets[get_group_id(0)], end = offsets[get_group_id(0) + 1];
    if (begin > end || end > input_size) {
        report_fault(report, RLE_FAULT_OFFSET, get_group_id(0));
        begin = end = 0;
    }
    return (reader){report, ends + begin, begin, end - begin};
}

/* Stores the ends of this item's counts, the first of which is that of `run`. */
static void add_up(reader *r, local ulong *room, ulong run, const uint counts[ITEM_INPUTS],
                   const bool is_count[ITEM_INPUTS]) {
    ulong own = 0, total;
#pragma unroll
    for (uint k = 0; k < ITEM_INPUTS; k++)
        own += counts[k];
    uint end = r->reach + long_sum_before(room, own, &total);
#pragma unroll
    for (uint k = 0; k < ITEM_INPUTS; k++) {
        end += counts[k];
        if (is_count[k])
            r->ends[run++] = end;
    }
    r->reach = min(r->reach + total, 1ul << 32);
}

/* An invalid mask gets no runs, and is not painted. */
static void finish_reading(const reader *r, uint pixels, global ulong *run_counts) {
    if (own_item() != 0)
        return;
    run_counts[get_group_id(0)] = r->reach == pixels ? r->runs : 0;
    if (r->reach != pixels)
        report_fault(r->report, fault_of_reach(r->reach, pixels), get_group_id(0));
}

GROUP_KERNEL void read_lists(global const uint *lists, ulong input_size,
                             global const ulong *offsets, uint pixels, global uint *ends,
                             global ulong *run_counts, global rle_report *report) {
    local ulong room[SCAN_ROOM];
    reader r = start_reading(offsets, input_size, ends, report);
    for (ulong step = 0; step < r.size; step += STEP_INPUTS) {
        ulong first = step + own_item() * ITEM_INPUTS;
        uint counts[ITEM_INPUTS];
        bool is_count[ITEM_INPUTS];
#pragma unroll
        for (uint k = 0; k < ITEM_INPUTS; k++) {
            is_count[k] = first + k < r.size;
            counts[k] = is_count[k] ? lists[r.begin + first + k] : 0;
        }
        add_up(&r, room, first, counts, is_count);
        meet();
    }
    r.runs = r.size;
    finish_reading(&r, pixels, run_counts);
}

/* Finds the numbers whose last characters are this item's. Gives how many there are. */
static uint read_numbers(const reader *r, global const uchar *strings, ulong first,
                         uint numbers[ITEM_INPUTS], bool is_number[ITEM_INPUTS]) {
    digit_reader digits = {0};
    uint found = 0;
    bool is_foreign = false, is_malformed = false;
#pragma unroll
    for (int k = -MAX_DIGITS; k < ITEM_INPUTS; k++) {
        bool is_inside = first + k < r->size;
        read_digit(&digits, is_inside ? strings[r->begin + first + k] : FIRST_CHARACTER);
        if (k >= 0) {
            is_number[k] = is_inside && !digits.goes_on;
            numbers[k] = is_number[k] ? number_of(digits) : 0;
            found += is_number[k];
            is_foreign |= digits.is_foreign;
            is_malformed |= is_number[k] ? is_too_long(digits) : first + k + 1 == r->size;
        }
    }
    if (is_foreign || is_malformed)
        report_fault(r->report, is_foreign ? RLE_FAULT_CHARACTER : RLE_FAULT_NUMBER,
                     get_group_id(0));
    return found;
}

/* Turns differences into counts. One that is negative becomes too large for any mask. */
static void sum_by_colour(reader *r, local uint room[2][SCAN_ROOM], ulong first_run,
                          uint numbers[ITEM_INPUTS], const bool is_number[ITEM_INPUTS]) {
    uint even = 0, odd = 0, even_total, odd_total;
    ulong run = first_run;
#pragma unroll
    for (uint k = 0; k < ITEM_INPUTS; run += is_number[k++]) {
        even += run % 2 == 0 && run > 0 ? numbers[k] : 0;
        odd += run % 2 ? numbers[k] : 0;
    }
    even = r->even + sum_before(room[0], even, &even_total);
    odd = r->odd + sum_before(room[1], odd, &odd_total);
    run = first_run;
#pragma unroll
    for (uint k = 0; k < ITEM_INPUTS; run += is_number[k++]) {
        if (is_number[k] && run > 0)
            numbers[k] = run % 2 ? (odd += numbers[k]) : (even += numbers[k]);
    }
    r->even += even_total;
    r->odd += odd_total;
}

GROUP_KERNEL void read_strings(global const uchar *strings, ulong input_size,
                               global const ulong *offsets, uint pixels, global uint *ends,
                               global ulong *run_counts, global rle_report *report) {
    local uint rooms[3][SCAN_ROOM];
    local ulong long_room[SCAN_ROOM];
    reader r = start_reading(offsets, input_size, ends, report);
    for (ulong step = 0; step < r.size; step += STEP_INPUTS) {
        uint numbers[ITEM_INPUTS], runs;
        bool is_number[ITEM_INPUTS];
        uint own = read_numbers(&r, strings, step + own_item() * ITEM_INPUTS, numbers, is_number);
        ulong run = r.runs + sum_before(rooms[2], own, &runs);
        sum_by_colour(&r, rooms, run, numbers, is_number);
        add_up(&r, long_room, run, numbers, is_number);
        r.runs += runs;
    }
    finish_reading(&r, pixels, run_counts);
}

/* The first run from `low` that reaches past a pixel. Empty runs cost only the search. */
static ulong run_past(global const uint *ends, ulong low, ulong run_count, uint pixel) {
    FIND_FIRST(ulong, run, low, run_count, ends[at] > pixel)
    return run;
}

static uint end_of(global const uint *ends, ulong run_count, ulong run) {
    return run < run_count ? ends[run] : UINT_MAX;
}

/* Overlapping offsets, which are reported, may leave ends in any order. */
kernel void fill_bands(global const uint *ends, global const ulong *offsets,
                       global const ulong *run_counts, uint width, uint height,
                       global uint *bitmap) {
    size_t mask = get_global_id(2);
    ulong run_count = run_counts[mask];
    if (run_count == 0)
        return;
    ends += offsets[mask];
    uint x = get_global_id(0), top = x * height + first_band(get_global_id(1)) * 32;
    ulong run = run_past(ends, 0, run_count, top);
    uint end = end_of(ends, run_count, run);
    for (uint band = first_band(get_global_id(1)); band < end_band(get_global_id(1), height);
         band++, top += 32) {
        uint word = run % 2 ? ~0u : 0;
        while (end < top + 32) {
            uint at = end, below = ~0u << (at - top);
            end = end_of(ends, run_count, ++run);
            if (end <= at) {
                run = run_past(ends, run, run_count, at);
                end = end_of(ends, run_count, run);
            }
            word = run % 2 ? word | below : word & ~below;
        }
        bitmap[word_index(width, height, mask, band, x)] = word;
    }
}

kernel void paint_bands(global const uint *bitmap, uint width, uint height, uchar set_value,
                        global const ulong *run_counts, global uchar *masks) {
    uint x = get_global_id(0), band = get_global_id(1);
    size_t mask = get_global_id(2);
    if (run_counts[mask] == 0)
        return;
    uint word = bitmap[word_index(width, height, mask, band, x)];
#pragma unroll
    for (uint k = 0; k < 32; k++) {
        uchar bits = word >> k / 8 * 8;
        if (band * 32 + k < height)
            masks[(mask * height + band * 32 + k) * width + x] = bits & 1 << k % 8 ? set_value : 0;
    }
}
