/* Decodes one block of FORMAT for each work-item. */
#include "codec/bc/kernels/pixels.h"
#include "codec/bc/kernels/unpack.h"

kernel void decode(TARGET_PARAMS, global const void *blocks) {
    int2 block = (int2)(get_global_id(0), get_global_id(1)), left = target_size - 4 * block;
    unpacked parts = unpack(load_words(blocks, block_index(block, target_size)));
    ROLLED_FOR (int y = 0; y < min(left.y, 4); y++) {
        uint4 row = (uint4)(pixel_at(&parts, 4 * y), pixel_at(&parts, 4 * y + 1),
                            pixel_at(&parts, 4 * y + 2), pixel_at(&parts, 4 * y + 3));
        if (left.x >= 4) {
            store_row(TARGET_ARGS, block.x, 4 * block.y + y, row);
            continue;
        }
        ROLLED_FOR (int x = 0; x < left.x; x++, row = row.yzwx)
            store_pixel(TARGET_ARGS, 4 * block.x + x, 4 * block.y + y, row.x);
    }
}
