/* CUDA's surfaces: 1, 2 or 4 bytes of a texture as they are. `x` counts bytes, and is rounded down
 * to their size. Outside the texture a read gives zero and a write is dropped. */
//@ texture_surface
#include "texture.h"

int texture_surface_row_bytes(TEXTURE texture) {
    return texture->size[0] * texel_bytes(texture);
}

static bool is_inside(TEXTURE texture, uint x, uint y, uint z, uint size_bytes) {
    return (x / size_bytes < texture_surface_row_bytes(texture) / size_bytes) &
           (y < texture->size[1]) & (z < texture->size[2]);
}

/* A row is aligned only to its texels, so narrower ones are moved a byte at a time. */
static global uchar *place_of(TEXTURE texture, uint x, uint y, uint z, uint size_bytes) {
    return texture->texels + y * texture->row_bytes + z * texture->slice_bytes + (x & -size_bytes);
}

uint texture_surface_read(TEXTURE texture, uint x, uint y, uint z, uint size_bytes) {
    if (!is_inside(texture, x, y, z, size_bytes))
        return 0;
    global uchar *place = place_of(texture, x, y, z, size_bytes);
    if (size_bytes == 4 && texel_bytes(texture) >= 4)
        return *(global uint *)place;
    uint bits = 0;
    for (uint i = 0; i < size_bytes; i++)
        bits |= place[i] << 8 * i;
    return bits;
}

void texture_surface_write(TEXTURE texture, uint x, uint y, uint z, uint size_bytes, uint bits) {
    if (!is_inside(texture, x, y, z, size_bytes))
        return;
    global uchar *place = place_of(texture, x, y, z, size_bytes);
    if (size_bytes == 4 && texel_bytes(texture) >= 4) {
        *(global uint *)place = bits;
        return;
    }
    for (uint i = 0; i < size_bytes; i++)
        place[i] = bits >> 8 * i;
}
