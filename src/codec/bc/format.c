#include "codec/bc/format.h"

static const bc_format FORMATS[BC_FORMAT_COUNT] = {
    [RN_BC1] = {"BC1", 1, 8, true, false, {"DXT1"}, NULL, 71},
    [RN_BC2] = {"BC2", 2, 16, true, false, {"DXT3"}, "DXT2", 74},
    [RN_BC3] = {"BC3", 3, 16, true, false, {"DXT5"}, "DXT4", 77},
    [RN_BC4] = {"BC4", 4, 8, false, false, {"ATI1", "BC4U"}, NULL, 80},
    [RN_BC5] = {"BC5", 5, 16, false, false, {"ATI2", "BC5U"}, NULL, 83},
    [RN_BC4_SIGNED] = {"BC4 signed", 4, 8, false, true, {"BC4S"}, NULL, 81},
    [RN_BC5_SIGNED] = {"BC5 signed", 5, 16, false, true, {"BC5S"}, NULL, 84},
};

const bc_format *bc_format_of(rn_bc_format format) {
    return (unsigned)format < BC_FORMAT_COUNT ? &FORMATS[format] : NULL;
}

bool bc_is_valid_extent(size_t extent) {
    return extent >= 1 && extent <= RN_BC_MAX_EXTENT;
}

size_t bc_block_count(size_t extent) {
    return (extent + 3) / 4;
}

const char *rn_bc_format_name(rn_bc_format format) {
    return bc_format_of(format) ? FORMATS[format].name : NULL;
}

uint32_t rn_bc_level_count(size_t width, size_t height) {
    uint32_t count = 0;
    for (size_t bits = width | height; bits; bits >>= 1)
        count++;
    return count;
}

size_t rn_bc_level_extent(size_t extent, uint32_t level) {
    return level < 64 && extent >> level ? extent >> level : 1;
}

size_t rn_bc_size_bytes(rn_bc_format format, size_t width, size_t height, uint32_t level_count) {
    if (!bc_format_of(format) || !bc_is_valid_extent(width) || !bc_is_valid_extent(height))
        return 0;
    size_t blocks = 0;
    for (uint32_t level = 0; level < level_count && level < rn_bc_level_count(width, height);
         level++)
        blocks += bc_block_count(rn_bc_level_extent(width, level)) *
                  bc_block_count(rn_bc_level_extent(height, level));
    return blocks * FORMATS[format].block_bytes;
}
