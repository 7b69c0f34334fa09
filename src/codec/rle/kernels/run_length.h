/* The length of a run, from untrusted numbers of the type COUNT: counts, or with HAS_ENDS, ends. */
#pragma once
#include "codec/rle/kernels/report.h"

/* A count that is invalid stands for MAX_TOTAL elements, and no sum of counts overflows. */
#define MAX_TOTAL (1ul << 40)

static bool is_falling(COUNT previous, COUNT number) {
    return number < (HAS_ENDS ? previous : 0);
}

/* The length of a run from the number that is stored for it, and the one before. */
static ulong length_of(COUNT previous, COUNT number) {
    ulong length = (ulong)number - (HAS_ENDS ? previous : 0);
    return is_falling(previous, number) ? MAX_TOTAL : min(length, MAX_TOTAL);
}

/* For the run that brings the total to MAX_TOTAL. */
static rle_fault fault_of(COUNT previous, COUNT number) {
    return !is_falling(previous, number) ? RLE_FAULT_HUGE_TOTAL
           : HAS_ENDS                    ? RLE_FAULT_FALLING_END
                                         : RLE_FAULT_NEGATIVE_COUNT;
}
