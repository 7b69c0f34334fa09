/* The header of an .rnl file, and the grid of blocks that follows from it. */
#ifndef RUNNEL_CODEC_RLE_RNL_HEADER_H
#define RUNNEL_CODEC_RLE_RNL_HEADER_H

#include "codec/rle/kernels/rnl_format.h"

#include <runnel/rnl.h>

/* Chooses the block width if it is zero. Gives what the format cannot hold, or null. */
const char *rnl_complete(rn_rnl_header *header);

/* These take a complete header. */
uint32_t rnl_pixel_bytes(const rn_rnl_header *header);
rnl_view rnl_whole_view(const rn_rnl_header *header);
rnl_header_words rnl_words_of(const rn_rnl_header *header); /* but for size and checksum */

#endif
