/* Decodes masks with stream kernels alone. Each input, a character or a count, gets the sums of
 * several things up to it. Those run on through the batch, so a mask takes away what came before.
 */
#include "codec/rle/kernels/masks.h"
#include "codec/rle/kernels/report.h"
#include "codec/rle/kernels/search.h"

#define BEFORE(sums, input) ((input) > 0 ? sums[(int)(input)-1] : 0)

/* Sets `mask`, and the `begin` and `end` of its inputs; they are equal for an input of no mask. */
#define FIND_MASK(input)                                                                           \
    FIND_FIRST(int, mask, 0, mask_count, offsets[at + 1] > (input))                                \
    int begin = min(offsets[mask], (ulong)INT_MAX), end = min(offsets[mask + 1], (ulong)INT_MAX);  \
    end = (input) < begin ? begin : end;

/* A number goes with its last character. */
kernel void read_numbers(uchar strings[], ulong offsets[], int mask_count, out uint number<>,
                         out uint is_number<>, out ulong verdict<>) {
    int input = instance().x;
    FIND_MASK(input)
    verdict = SOUND;
    if (begin >= end)
        return;
    digit_reader digits = {0};
    for (int at = max(input - MAX_DIGITS, begin); at <= input; at++)
        read_digit(&digits, strings[at]);
    is_number = !digits.goes_on;
    number = is_number ? number_of(digits) : 0;
    if (digits.is_foreign || (is_number ? is_too_long(digits) : input + 1 == end))
        verdict = verdict_of(digits.is_foreign ? RLE_FAULT_CHARACTER : RLE_FAULT_NUMBER, mask);
}

/* Puts each difference in the component of its colour. */
kernel void part_colours(uint number<>, uint numbers_through[], ulong offsets[], int mask_count,
                         out uint2 parted<>) {
    int input = instance().x;
    FIND_MASK(input)
    uint run = BEFORE(numbers_through, input) - BEFORE(numbers_through, begin);
    parted = run == 0 ? (uint2)0 : run % 2 ? (uint2)(0, number) : (uint2)(number, 0);
}

kernel void join_colours(uint number<>, uint numbers_through[], uint2 parted_through[],
                         ulong offsets[], int mask_count, out uint count<>) {
    int input = instance().x;
    FIND_MASK(input)
    uint run = BEFORE(numbers_through, input) - BEFORE(numbers_through, begin);
    uint2 latest = parted_through[input] - (begin > 0 ? parted_through[begin - 1] : (uint2)0);
    if (numbers_through[input] != BEFORE(numbers_through, input))
        count = run == 0 ? number : run % 2 ? latest.y : latest.x;
}

kernel void judge_masks(ulong ends[], ulong offsets[], ulong input_size, uint pixels,
                        out ulong verdict<>) {
    int mask = instance().x;
    ulong begin = offsets[mask], end = offsets[mask + 1];
    ulong reach = BEFORE(ends, end) - BEFORE(ends, begin);
    verdict = begin > end || end > input_size ? verdict_of(RLE_FAULT_OFFSET, mask)
              : reach == pixels               ? SOUND
                                              : verdict_of(fault_of_reach(reach, pixels), mask);
}

kernel void paint_pixels(ulong ends[], uint numbers_through[], ulong offsets[], uint height,
                         uchar set_value, out uchar pixel<>) {
    int4 own = instance();
    int begin = min(offsets[own.z], (ulong)INT_MAX), end = min(offsets[own.z + 1], (ulong)INT_MAX);
    ulong position = BEFORE(ends, begin) + own.x * height + own.y;
    FIND_FIRST(int, input, begin, end, ends[at] > position)
    uint run =
        IS_STRING ? BEFORE(numbers_through, input) - BEFORE(numbers_through, begin) : input - begin;
    pixel = run % 2 ? set_value : 0;
}
