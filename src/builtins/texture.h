/* A texture argument, and where its texels are. In specialised variants the format is a constant,
 * so every test of it folds away. */
#ifndef RUNNEL_BUILTINS_TEXTURE_H
#define RUNNEL_BUILTINS_TEXTURE_H

#include "texture_format.h"

/* As in ir/kernel.h. The layers of an array lie along the axis after its last. */
typedef struct kernel_texture {
    uint format;
    int size[3];
    global uchar *texels;
    ulong row_bytes, slice_bytes;
    ulong handles[3];
} kernel_texture;

#define TEXTURE constant kernel_texture *
#define FIELD(texture, start) ((texture)->format >> (start)&15)

static uint texel_bytes(TEXTURE texture) {
    return FIELD(texture, FORMAT_CHANNEL_BYTES) * FIELD(texture, FORMAT_CHANNELS);
}

/* Counts texels from the first; the runtime keeps that within an int. */
static int row_start(TEXTURE texture, int y, int z) {
    uint shift = 31 - clz(texel_bytes(texture));
    int kept = FIELD(texture, FORMAT_IS_ALIGNED) ? -16 >> shift : -1; /* only shows the zeros */
    return y * ((int)(texture->row_bytes >> shift) & kept) +
           z * ((int)(texture->slice_bytes >> shift) & kept);
}

#endif
