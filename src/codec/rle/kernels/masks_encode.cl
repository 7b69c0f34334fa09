/* Finds the runs of a batch of masks. Cells are numbered in the order of the runs. */
#include "codec/rle/kernels/masks.h"
#include "codec/rle/kernels/report.h"

/* Rows past the last repeat it, so no run ends there. */
kernel void pack_bands(global const uchar *masks, uint width, uint height, global uint *bitmap) {
    uint x = get_global_id(0), band = get_global_id(1), word = 0;
    size_t mask = get_global_id(2);
#pragma unroll
    for (uint part = 0; part < 4; part++) {
        uchar bits = 0;
#pragma unroll
        for (uint k = 0; k < 8; k++) {
            uint y = min(band * 32 + part * 8 + k, height - 1);
            bits |= masks[(mask * height + y) * width + x] ? 1 << k : 0;
        }
        word |= (uint)bits << part * 8;
    }
    bitmap[word_index(width, height, mask, band, x)] = word;
}

static void add_pixel(local uchar *bits, uchar kept, uchar pixel, uchar bit) {
    *bits = (*bits & kept) | (-min(pixel, (uchar)1) & bit);
}

/* As pack_bands, for a CPU, which fetches ahead only if memory is read in order. A group takes a
 * strip of a band row by row, and each item keeps to its own columns. */
kernel __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1))) void
pack_strips(global const uchar *masks, uint width, uint height, global uint *bitmap) {
    local uchar parts[4][STRIP_COLUMNS];
    uint left = get_group_id(0) * STRIP_COLUMNS, band = get_group_id(1);
    int columns = min(width - left, (uint)STRIP_COLUMNS), item = get_local_id(0);
    size_t mask = get_group_id(2);
#pragma nounroll
    for (uint k = 0; k < 32; k++) {
        global const uchar *row =
            masks + (mask * height + min(band * 32 + k, height - 1)) * width + left;
        uchar kept = k % 8 ? UCHAR_MAX : 0, bit = 1 << k % 8;
        int x = 0;
        for (; x + GROUP_ITEMS <= columns; x += GROUP_ITEMS)
            add_pixel(&parts[k / 8][x + item], kept, row[x + item], bit);
        if (x + item < columns)
            add_pixel(&parts[k / 8][x + item], kept, row[x + item], bit);
    }
    for (int first = 0; first < columns; first += GROUP_ITEMS) {
        int x = first + item;
        if (x < columns)
            bitmap[word_index(width, height, mask, band, left + x)] =
                as_uint((uchar4)(parts[0][x], parts[1][x], parts[2][x], parts[3][x]));
    }
}

static size_t own_cell(void) {
    return (get_global_id(2) * get_global_size(0) + get_global_id(0)) * get_global_size(1) +
           get_global_id(1);
}

static bool is_last_cell(void) {
    return get_global_id(0) + 1 == get_global_size(0) && get_global_id(1) + 1 == get_global_size(1);
}

static uint own_word(global const uint *bitmap, uint width, uint height, uint band) {
    return bitmap[word_index(width, height, get_global_id(2), band, get_global_id(0))];
}

/* The word whose top bit is the pixel before the cell. */
static uint word_before(global const uint *bitmap, uint width, uint height) {
    uint x = get_global_id(0);
    if (first_band() > 0)
        return own_word(bitmap, width, height, first_band() - 1);
    return x ? bitmap[word_index(width, height, get_global_id(2), bands_of(height) - 1, x) - 1] : 0;
}

static uint changes_in(uint before, uint word) {
    return word ^ (word << 1 | before >> 31);
}

kernel void count_runs(global const uint *bitmap, uint width, uint height, global ulong *runs) {
    uint before = word_before(bitmap, width, height), count = is_last_cell();
    for (uint band = first_band(); band < end_band(height); band++) {
        uint word = own_word(bitmap, width, height, band);
        count += popcount(changes_in(before, word));
        before = word;
    }
    runs[own_cell()] = count;
}

kernel void list_ends(global const uint *bitmap, uint width, uint height,
                      global const ulong *first_runs, ulong cell_count, ulong capacity,
                      global uint *ends) {
    size_t run = first_runs[own_cell()];
    if (run == first_runs[own_cell() + 1] || first_runs[cell_count] > capacity)
        return;
    uint before = word_before(bitmap, width, height);
    for (uint band = first_band(); band < end_band(height); band++) {
        uint word = own_word(bitmap, width, height, band);
        for (uint changes = changes_in(before, word); changes; changes &= changes - 1)
            ends[run++] = get_global_id(0) * height + band * 32 + ctz(changes);
        before = word;
    }
    if (is_last_cell())
        ends[run] = width * height;
}

/* The kernels below take the cells of the mask at y along x. */

static size_t mask_cell(void) {
    return get_global_id(1) * get_global_size(0);
}

/* `first` is the mask's first run. */
static uint count_at(global const uint *ends, size_t first, size_t run) {
    return ends[run] - (run > first ? ends[run - 1] : 0);
}

/* From the fourth count on, a string holds the difference from the one of the same colour. */
static int number_at(global const uint *ends, size_t first, size_t run) {
    return count_at(ends, first, run) - (run > first + 2 ? count_at(ends, first, run - 2) : 0);
}

static uint digits_of(int number) {
    uint bits_with_sign = 33 - clz(number ^ number >> 31);
    return (bits_with_sign + DIGIT_BITS - 1) / DIGIT_BITS;
}

/* `starts` has where each cell's output starts. False if `size` is more than there is room for. */
static bool publish(global const ulong *starts, ulong size, ulong capacity, global ulong *offsets,
                    global rle_report *report) {
    if (get_global_id(0) == 0 && get_global_id(1) == 0)
        report_size(report, size, offsets && size > capacity);
    if (size > capacity)
        return false;
    if (get_global_id(0) == 0) {
        offsets[get_global_id(1) + 1] = starts[mask_cell() + get_global_size(0)];
        if (get_global_id(1) == 0)
            offsets[0] = 0;
    }
    return true;
}

kernel void write_lists(global const uint *ends, global const ulong *first_runs, ulong cell_count,
                        ulong capacity, global uint *counts, global ulong *offsets,
                        global rle_report *report) {
    size_t cell = mask_cell() + get_global_id(0);
    if (!publish(first_runs, first_runs[cell_count], capacity, offsets, report))
        return;
    for (size_t run = first_runs[cell]; run < first_runs[cell + 1]; run++)
        counts[run] = count_at(ends, first_runs[mask_cell()], run);
}

/* If there was no room to list the ends, every run counts as its longest number. */
kernel void measure_strings(global const uint *ends, global const ulong *first_runs,
                            ulong cell_count, ulong capacity, uint pixels, global ulong *sizes) {
    size_t cell = mask_cell() + get_global_id(0), run = first_runs[cell];
    uint size = 0, runs = first_runs[cell + 1] - run;
    if (first_runs[cell_count] > capacity) {
        size = runs * digits_of(pixels);
    } else {
        for (uint k = 0; k < runs; k++)
            size += digits_of(number_at(ends, first_runs[mask_cell()], run + k));
    }
    sizes[cell] = size;
}

kernel void write_strings(global const uint *ends, global const ulong *first_runs,
                          global const ulong *first_characters, ulong cell_count, ulong capacity,
                          global uchar *strings, global ulong *offsets, global rle_report *report) {
    size_t cell = mask_cell() + get_global_id(0), at = first_characters[cell];
    if (!publish(first_characters, first_characters[cell_count], capacity, offsets, report))
        return;
    for (size_t run = first_runs[cell]; run < first_runs[cell + 1]; run++) {
        int number = number_at(ends, first_runs[mask_cell()], run);
        for (uint left = digits_of(number); left > 0; left--, number >>= DIGIT_BITS)
            strings[at++] = FIRST_CHARACTER + (number & DIGIT_MASK) + (left > 1 ? MORE_DIGITS : 0);
    }
}
