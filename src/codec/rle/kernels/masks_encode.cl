/* Finds where the runs of a batch of masks end. Cells are numbered in the order of the runs. */
#include "codec/rle/kernels/masks.h"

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

typedef struct cell {
    global const uint *column; /* its word in the first band */
    size_t number;
    uint x, first_band, end_band;
    bool is_last; /* of its mask */
} cell;

static cell cell_at(global const uint *bitmap, uint width, uint height, uint x, uint down,
                    size_t mask) {
    return (cell){bitmap + word_index(width, height, mask, 0, x),
                  (mask * width + x) * get_global_size(1) + down,
                  x,
                  first_band(down),
                  end_band(down, height),
                  x + 1 == width && down + 1 == get_global_size(1)};
}

/* The word whose top bit is the pixel before the cell. */
static uint word_before(cell c, size_t width, uint height) {
    if (c.first_band > 0)
        return c.column[(c.first_band - 1) * width];
    return c.x ? c.column[(bands_of(height) - 1) * width - 1] : 0;
}

static uint changes_in(uint before, uint word) {
    return word ^ (word << 1 | before >> 31);
}

kernel void count_runs(global const uint *bitmap, uint width, uint height, global ulong *runs) {
    cell c = cell_at(bitmap, width, height, get_global_id(0), get_global_id(1), get_global_id(2));
    uint before = word_before(c, width, height), count = c.is_last;
    for (size_t band = c.first_band; band < c.end_band; band++) {
        uint word = c.column[band * width];
        count += popcount(changes_in(before, word));
        before = word;
    }
    runs[c.number] = count;
}

WALKING_KERNEL void list_ends(global const uint *bitmap, uint width, uint height,
                              global const ulong *first_runs, ulong cell_count, ulong capacity,
                              global uint *ends) {
    cell c = cell_at(bitmap, width, height, OWN_ID(0), OWN_ID(1), OWN_ID(2));
    size_t run = first_runs[c.number], end_run = first_runs[c.number + 1] - c.is_last;
    if ((run == end_run && !c.is_last) || first_runs[cell_count] > capacity)
        return;
    uint before = word_before(c, width, height);
    for (size_t band = c.first_band; run < end_run; band++) {
        uint word = c.column[band * width];
        for (uint changes = changes_in(before, word); changes; changes &= changes - 1)
            ends[run++] = c.x * height + (uint)band * 32 + ctz(changes);
        before = word;
    }
    if (c.is_last)
        ends[run] = width * height;
}
