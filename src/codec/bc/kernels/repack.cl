/* Copies one pixel for each work-item into another layout; with FORMAT, as that stores it. */
#include "codec/bc/kernels/pixels.h"

kernel void repack(SOURCE_PARAMS, TARGET_PARAMS) {
    int x = get_global_id(0), y = get_global_id(1);
    uint pixel = load_pixel(SOURCE_ARGS, x, y);
#ifdef FORMAT
    pixel = as_stored(pixel);
#endif
    store_pixel(TARGET_ARGS, x, y, pixel);
}
