/* The rules of docs/rnl.md that need no memory. Both C and the kernel language read this file. */
#ifndef RUNNEL_CODEC_RLE_KERNELS_RNL_FORMAT_H
#define RUNNEL_CODEC_RLE_KERNELS_RNL_FORMAT_H

enum {
    RNL_VERSION = 1,
    RNL_BLOCK_SHIFT = 12,
    RNL_BLOCK_PIXELS = 1 << RNL_BLOCK_SHIFT,
    RNL_ENTRY_WORDS = 3,
};

/* The header's words. */
enum {
    RNL_SIGNATURE_LOW,
    RNL_SIGNATURE_HIGH,
    RNL_FORM,  /* version, scalar, channels */
    RNL_SHAPE, /* the logarithm of a block's width, and zeros */
    RNL_WIDTH,
    RNL_HEIGHT,
    RNL_SIZE_LOW,
    RNL_SIZE_HIGH,
    RNL_ZERO,
    RNL_CHECKSUM,
    RNL_HEADER_WORDS,
};

typedef struct rnl_header_words {
    unsigned int at[RNL_HEADER_WORDS];
} rnl_header_words;

/* An image, and the rectangle of it that a call is about. */
typedef struct rnl_view {
    unsigned long file_bytes;
    unsigned int width, height, block_shift, blocks_across, block_count;
    unsigned int x, y, region_width, region_height;
    unsigned int first_across, first_down, touched_across; /* the rectangle's blocks */
} rnl_view;

/* A checksum is the sum of these terms, over words that are numbered from zero. */
static inline unsigned int rnl_term(unsigned int number, unsigned int word) {
    unsigned int bits = word + (number + 1) * 0x9e3779b9U;
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
}

static inline unsigned int rnl_header_checksum(rnl_header_words header) {
    unsigned int sum = 0;
    for (unsigned int word = 0; word < RNL_CHECKSUM; word++)
        sum += rnl_term(word, header.at[word]);
    return sum;
}

static inline unsigned long rnl_table_end(unsigned long block_count) {
    return (RNL_HEADER_WORDS + block_count * RNL_ENTRY_WORDS) * 4;
}

#endif
