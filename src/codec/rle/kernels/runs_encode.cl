/* Finds the runs of an array on a GPU, in two passes with a scan between them.
 *
 * `mark_tiles` reads the input and leaves each tile's note. It also sets the values of up to
 * KEPT_RUNS runs aside; for more, it is cheaper that `emit_runs` reads the tile again. */
#include "codec/rle/kernels/group.h"
#include "codec/rle/kernels/runs_tiles.h"

#if ELEMENT_BYTES == 1
#define STEP_ELEMENTS 16
typedef ushort step_bits;

/* The low four bits are set where a byte of `word` differs from the next. */
static uint byte_ends(uint word, uint next) {
    uint change = word ^ (uint)(upsample(next, word) >> 8);
    uint tops = (change | ((change & 0x7f7f7f7f) + 0x7f7f7f7f)) & 0x80808080;
    return tops * 0x00204081 >> 28;
}

/* A bit for each element of a step that differs from the next, which must exist. */
static uint step_ends(global const unit *input, ulong step) {
    uint4 words = load_piece(input, step);
    return byte_ends(words.x, words.y) | byte_ends(words.y, words.z) << 4 |
           byte_ends(words.z, words.w) << 8 | byte_ends(words.w, input[step * 16 + 16]) << 12;
}
#else
#define STEP_ELEMENTS 8
typedef uchar step_bits;

static uint step_ends(global const unit *input, ulong step) {
    element own[STEP_ELEMENTS + 1] __attribute__((aligned(16)));
#if ELEMENT_BYTES % 2 == 0
#pragma unroll
    for (uint piece = 0; piece < ELEMENT_BYTES / 2; piece++)
        ((uint4 *)own)[piece] = load_piece(input, step * (ELEMENT_BYTES / 2) + piece);
#else
#pragma unroll
    for (uint k = 0; k < STEP_ELEMENTS; k++)
        own[k] = load_element(input, step * STEP_ELEMENTS + k);
#endif
    own[STEP_ELEMENTS] = load_element(input, (step + 1) * STEP_ELEMENTS);
    uint bits = 0;
#pragma unroll
    for (uint k = 0; k < STEP_ELEMENTS; k++)
        bits |= differ(own[k], own[k + 1]) << k;
    return bits;
}
#endif

/* The same for a step of the last tile. */
static uint last_step_ends(global const unit *input, ulong count, ulong step) {
    uint bits = 0;
#pragma nounroll
    for (ulong at = step * STEP_ELEMENTS; at < min(count, (step + 1) * STEP_ELEMENTS); at++) {
        bits |= ends_run(input, count, at) << at % STEP_ELEMENTS;
    }
    return bits;
}

#define TILE_STEPS (TILE_ELEMENTS / STEP_ELEMENTS)
#define ITEM_WORDS (TILE_WORDS / GROUP_ITEMS)

static void find_ends(global const unit *input, ulong count, local step_bits *ends) {
    ulong first = get_group_id(0) * TILE_STEPS;
    if (get_group_id(0) + 1 < get_num_groups(0)) {
        uint bits[TILE_STEPS / GROUP_ITEMS];
#pragma unroll
        for (uint k = 0; k < TILE_STEPS / GROUP_ITEMS; k++)
            bits[k] = step_ends(input, first + k * GROUP_ITEMS + own_item());
#pragma unroll
        for (uint k = 0; k < TILE_STEPS / GROUP_ITEMS; k++)
            ends[k * GROUP_ITEMS + own_item()] = bits[k];
    } else {
        for (uint step = own_item(); step < TILE_STEPS; step += GROUP_ITEMS)
            ends[step] = last_step_ends(input, count, first + step);
    }
}

/* An item loads this many elements before it stores any, so that it waits for them together. */
#define BATCH (ELEMENT_BYTES > 4 ? 2 : 4)

/* Copies the elements at the listed positions, or without a list the first ones. */
static void gather(global const unit *from, local const ushort *list, bool has_list, uint count,
                   global unit *to) {
    for (uint first = own_item(); first < count; first += BATCH * GROUP_ITEMS) {
        element batch[BATCH];
#pragma unroll
        for (uint k = 0; k < BATCH; k++) {
            uint at = min(first + k * GROUP_ITEMS, count - 1);
            batch[k] = load_element(from, has_list ? list[at] : at);
        }
#pragma unroll
        for (uint k = 0; k < BATCH; k++)
            if (first + k * GROUP_ITEMS < count)
                store_element(to, first + k * GROUP_ITEMS, batch[k]);
    }
}

#if IS_MARKING
GROUP_KERNEL void mark_tiles(global const unit *input, ulong count, global uint *notes,
                             global unit *kept_values, global ulong *run_counts,
                             global rle_report *report) {
    local uint ends[TILE_WORDS], room[SCAN_ROOM];
    local ushort list[KEPT_RUNS];
    ulong tile = get_group_id(0);
    find_ends(input, count, (local step_bits *)ends);
    meet();

    uint words[ITEM_WORDS], own = 0, runs;
#pragma unroll
    for (uint k = 0; k < ITEM_WORDS; k++) {
        words[k] = ends[own_item() * ITEM_WORDS + k];
        own += popcount(words[k]);
    }
    uint place = sum_before(room, own, &runs);
    if (own_item() == 0)
        run_counts[tile] = runs;
    if (get_global_id(0) == 0)
        report_clear(report);

    global uint *note = notes + tile * TILE_WORDS;
#pragma unroll
    for (uint k = 0; k < ITEM_WORDS; k++) {
        if (runs > LISTED_RUNS)
            note[k * GROUP_ITEMS + own_item()] = ends[k * GROUP_ITEMS + own_item()];
        if (runs <= KEPT_RUNS)
            place = list_bits(list, place, words[k], (own_item() * ITEM_WORDS + k) * 32);
    }
    meet();
    gather(input + tile * TILE_ELEMENTS * ELEMENT_UNITS, list, true, runs <= KEPT_RUNS ? runs : 0,
           kept_values + tile * KEPT_RUNS * ELEMENT_UNITS);
#pragma nounroll
    for (uint run = own_item(); run < runs && runs <= LISTED_RUNS; run += GROUP_ITEMS)
        ((global ushort *)note)[run] = list[run];
}
#else

/* Where a tile's runs go. Its first count depends on earlier tiles, so it is put right afterwards.
 */
typedef struct target {
    ulong origin; /* the tile's first element */
    uint runs;
    global unit *values;
    global COUNT *counts;
} target;

/* What is stored for the run from after `previous` through `last`. */
static COUNT count_of(target to, uint previous, uint last) {
    return HAS_ENDS ? to.origin + last + 1 : last - previous;
}

/* Both give the first run's last element. */
static uint emit_listed(global const ushort *list, global const unit *kept_values, target to) {
    for (uint first = own_item(); first < to.runs; first += BATCH * GROUP_ITEMS) {
        element values[BATCH];
        COUNT counts[BATCH];
#pragma unroll
        for (uint k = 0; k < BATCH; k++) {
            uint at = min(first + k * GROUP_ITEMS, to.runs - 1);
            values[k] = load_element(kept_values, at);
            counts[k] = count_of(to, list[max(at, 1u) - 1], list[at]);
        }
#pragma unroll
        for (uint k = 0; k < BATCH; k++)
            if (first + k * GROUP_ITEMS < to.runs) {
                store_element(to.values, first + k * GROUP_ITEMS, values[k]);
                to.counts[first + k * GROUP_ITEMS] = counts[k];
            }
    }
    return list[0];
}

/* Takes the bitmap in rounds of a word for each item. `list` starts with the previous run's end. */
static uint emit_marked(global const uint *bitmap, global const unit *input, local ushort *list,
                        local uint *room, target to) {
    uint done = 0, previous = 0, first = 0, runs;
    for (uint round = 0; round < TILE_WORDS; round += GROUP_ITEMS) {
        uint word = bitmap[round + own_item()];
        list_bits(list + 1, sum_before(room, popcount(word), &runs), word,
                  (round + own_item()) * 32);
        if (own_item() == 0)
            list[0] = previous;
        meet();
        for (uint run = own_item(); run < runs; run += GROUP_ITEMS)
            to.counts[done + run] = count_of(to, list[run], list[run + 1]);
        if (to.runs > KEPT_RUNS)
            gather(input, list + 1, true, runs, to.values + done * ELEMENT_UNITS);
        first = done ? first : list[1];
        previous = list[runs];
        done += runs;
        meet();
    }
    return first;
}

GROUP_KERNEL void emit_runs(global const unit *input, global const uint *notes,
                            global const unit *kept_values, global const ulong *offsets,
                            ulong capacity, global unit *values, global COUNT *counts,
                            global rle_report *report) {
    local uint room[SCAN_ROOM];
    local ushort list[GROUP_ITEMS * 32 + 2];
    ulong tile = get_group_id(0), done = offsets[tile];
    target to = {tile * TILE_ELEMENTS, offsets[tile + 1] - done, values + done * ELEMENT_UNITS,
                 counts + done};
    if (!has_room(offsets, capacity, report) || to.runs == 0)
        return;

    global const uint *note = notes + tile * TILE_WORDS;
    kept_values += tile * KEPT_RUNS * ELEMENT_UNITS;
    uint first;
    if (to.runs <= LISTED_RUNS) {
        first = emit_listed((global const ushort *)note, kept_values, to);
    } else {
        gather(kept_values, list, false, to.runs <= KEPT_RUNS ? to.runs : 0, to.values);
        first = emit_marked(note, input + to.origin * ELEMENT_UNITS, list, room, to);
    }
    if (own_item() == 0 && !HAS_ENDS) {
        ulong count = to.origin + first + 1 - end_before(notes, offsets, tile);
        check_fits(report, count);
        to.counts[0] = count;
    }
}
#endif
