/* Turns a mask's runs into its bitmap on a CPU: one item reads the counts and sets their bits. */
#include "codec/rle/kernels/masks.h"

typedef struct pen {
    global uint *column; /* its word in the first band */
    uint width, height, y;
} pen;

/* Sets the rows of a column from `top` up to `bottom`. */
static void set_rows(global uint *column, size_t width, uint top, uint bottom) {
    uint bits = ~0u << top % 32, last = (bottom - 1) / 32;
    for (uint band = top / 32; band < last; band++, bits = ~0u)
        column[band * width] |= bits;
    column[last * width] |= bits & ~0u >> (31 - (bottom - 1) % 32);
}

static void move(pen *p, uint pixels, bool is_set) {
    uint y = p->y + pixels;
    for (; y > p->height; y -= p->height, p->column++, p->y = 0)
        if (is_set && p->y < p->height)
            set_rows(p->column, p->width, p->y, p->height);
    if (is_set && p->y < y)
        set_rows(p->column, p->width, p->y, y);
    p->y = y;
}

/* Reads from `*at` on. RLE_FAULT_KINDS if there is a number. */
static rle_fault read_number(global const uchar *strings, ulong *at, ulong end, uint *number) {
    digit_reader digits = {0};
    do
        read_digit(&digits, strings[(*at)++]);
    while (digits.goes_on && !digits.is_foreign && *at < end);
    *number = number_of(digits);
    if (digits.is_foreign)
        return RLE_FAULT_CHARACTER;
    return digits.goes_on || is_too_long(digits) ? RLE_FAULT_NUMBER : RLE_FAULT_KINDS;
}

static rle_fault draw(global const uchar *runs, ulong at, ulong end, pen p) {
    uint left = p.width * p.height, latest = 0, older = 0;
    for (ulong run = 0; at < end; run++) {
        uint count;
#if IS_STRING
        rle_fault fault = read_number(runs, &at, end, &count);
        if (fault != RLE_FAULT_KINDS)
            return fault;
        count += run > 2 ? older : 0;
        older = latest;
        latest = count;
#else
        count = ((global const uint *)runs)[at++];
#endif
        if (count > left)
            return RLE_FAULT_MASK_OVERFULL;
        left -= count;
        move(&p, count, run % 2);
    }
    return left ? RLE_FAULT_MASK_UNFILLED : RLE_FAULT_KINDS;
}

/* The bitmap starts as zeros. An invalid mask counts as having no runs, and is not painted. */
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
draw_masks(global const uchar *runs, ulong input_size, global const ulong *offsets, uint width,
           uint height, global uint *bitmap, global ulong *run_counts, global rle_report *report) {
    size_t mask = get_group_id(0);
    ulong begin = offsets[mask], end = offsets[mask + 1];
    pen p = {bitmap + word_index(width, height, mask, 0, 0), width, height, 0};
    rle_fault fault =
        begin > end || end > input_size ? RLE_FAULT_OFFSET : draw(runs, begin, end, p);
    run_counts[mask] = fault == RLE_FAULT_KINDS;
    if (fault != RLE_FAULT_KINDS)
        report_fault(report, fault, mask);
}
