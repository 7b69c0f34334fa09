/* The facts about each block format, in one table. */
#ifndef RUNNEL_CODEC_BC_FORMAT_H
#define RUNNEL_CODEC_BC_FORMAT_H

#include <runnel/bc.h>

enum {
    BC_FORMAT_COUNT = RN_BC5_SIGNED + 1
};

typedef struct bc_format {
    const char *name;
    uint32_t number; /* the 3 of BC3 */
    uint32_t block_bytes;
    bool is_colour, is_signed;
    /* In DDS files. The first code is the one that is written. */
    const char *codes[2], *premultiplied_code;
    uint32_t
        dxgi; /* unsigned ones have a typeless twin before them, and colours an sRGB one after */
} bc_format;

/* Null for a value that is no format. */
const bc_format *bc_format_of(rn_bc_format format);

bool bc_is_valid_extent(size_t extent);

/* Blocks along an axis. */
size_t bc_block_count(size_t extent);

#endif
