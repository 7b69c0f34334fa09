/* Decodes one pixel of CHANNELS bytes for each element. It only gathers, so it runs as a fragment
 * shader too. */
#include "codec/bc/kernels/unpack.h"

#if CHANNELS == 4
typedef uint pixel_bytes;
#else
typedef struct pixel_bytes {
    uchar channel[CHANNELS];
} pixel_bytes;
#endif

kernel void decode_pixel(block_words blocks[][], out pixel_bytes pixel<>) {
    int2 at = instance().xy;
    unpacked parts = unpack(blocks[at >> 2]);
    uint rgba = pixel_at(&parts, (at.y & 3) * 4 + (at.x & 3)) ^ SIGN_BITS;
#if CHANNELS == 4
    pixel = rgba;
#else
    UNROLLED_FOR (int c = 0; c < CHANNELS; c++)
        pixel.channel[c] = rgba >> 8 * c;
#endif
}
