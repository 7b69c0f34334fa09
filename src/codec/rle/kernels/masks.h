/* Between row-major masks and their runs stands a bitmap. Each word holds 32 rows of one column,
 * which is a band, and words lie row-major: so both sides reach it along x. A work-item that deals
 * with runs takes a cell, which is up to CELL_BANDS bands of one column. */
#pragma once
#include "codec/rle/kernels/report.h"

static uint bands_of(uint height) {
    return (height + 31) / 32;
}

static size_t word_index(uint width, uint height, size_t mask, uint band, uint x) {
    return (mask * bands_of(height) + band) * width + x;
}

/* Kernels that walk along runs. Groups of one make them scalar code, which suits a CPU better. */
#if IS_SERIAL
#define WALKING_KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1)))
#define OWN_ID get_group_id
#else
#define WALKING_KERNEL kernel
#define OWN_ID get_global_id
#endif

/* The bands of a column's cell. */
static uint first_band(uint cell) {
    return cell * CELL_BANDS;
}

static uint end_band(uint cell, uint height) {
    return min(first_band(cell) + CELL_BANDS, bands_of(height));
}

/* A string holds each number in characters from '0' up, five bits in each, low ones first. */
enum {
    FIRST_CHARACTER = '0',
    DIGIT_BITS = 5,
    DIGIT_MASK = 31,
    MORE_DIGITS = 32,
    MAX_DIGITS = 7,
};

/* Where a string stands after a character. */
typedef struct digit_reader {
    ulong bits; /* the latest digits, from the top down */
    uint digits;
    bool goes_on, is_foreign;
} digit_reader;

static void read_digit(digit_reader *r, uchar character) {
    uint code = character - FIRST_CHARACTER;
    r->bits = r->bits >> DIGIT_BITS | (ulong)code << (64 - DIGIT_BITS);
    r->digits = r->goes_on ? r->digits + 1 : 1;
    r->goes_on = code & MORE_DIGITS;
    r->is_foreign = code >= 2 * MORE_DIGITS;
}

static long number_of(digit_reader r) {
    return (long)r.bits >> (64 - r.digits * DIGIT_BITS);
}

static bool is_too_long(digit_reader r) {
    return r.digits > MAX_DIGITS || number_of(r) != (int)number_of(r);
}

/* For a mask whose counts do not add up to its pixels. */
static rle_fault fault_of_reach(ulong reach, uint pixels) {
    return reach > pixels ? RLE_FAULT_MASK_OVERFULL : RLE_FAULT_MASK_UNFILLED;
}
