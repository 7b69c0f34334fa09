/* Loads and stores for a texture that has a slot; see texture_format.h. GLSL ES wants a constant to
 * pick a sampler or an image, so the target has a function for each binding. */
#ifndef RUNNEL_BUILTINS_TEXTURE_SLOT_H
#define RUNNEL_BUILTINS_TEXTURE_SLOT_H

#include "texture.h"

/* Inlining makes this a constant: the format that the variant is for, or zero. */
uint known_format(TEXTURE texture);

static bool has_slot(TEXTURE texture) {
    return known_format(texture) >> FORMAT_SLOT;
}

static uint slot_of(TEXTURE texture) {
    return (known_format(texture) >> FORMAT_SLOT) - 1;
}

#define LOAD_FROM(slot, unit)                                                                      \
    uint4 texture_load_float_##unit(int x, int y);                                                 \
    uint4 texture_load_signed_##unit(int x, int y);                                                \
    uint4 texture_load_unsigned_##unit(int x, int y);                                              \
    if (slot_of(texture) == slot)                                                                  \
    return kind == TEXEL_SIGNED     ? texture_load_signed_##unit(x, y)                             \
           : kind == TEXEL_UNSIGNED ? texture_load_unsigned_##unit(x, y)                           \
                                    : texture_load_float_##unit(x, y)

/* Gives a channel in each word: an integer, or a float that is scaled already. */
static uint4 load_from_slot(TEXTURE texture, int x, int y) {
    uint kind = FIELD(texture, FORMAT_KIND);
    LOAD_FROM(0, 44);
    LOAD_FROM(1, 45);
    LOAD_FROM(2, 46);
    LOAD_FROM(3, 47);
    return 0;
}

#define STORE_TO(unit)                                                                             \
    void texture_store_word_##unit(int x, int y, uint word);                                       \
    void texture_store_pair_##unit(int x, int y, uint2 words);                                     \
    void texture_store_quad_##unit(int x, int y, uint4 words);                                     \
    if (slot_of(texture) == TEXTURE_READ_SLOTS + unit)                                             \
    size_bytes == 4   ? texture_store_word_##unit(x, y, words.x)                                   \
    : size_bytes == 8 ? texture_store_pair_##unit(x, y, words.xy)                                  \
                      : texture_store_quad_##unit(x, y, words)

/* Takes the texel's bytes, as they would lie in memory. */
static void store_to_slot(TEXTURE texture, int x, int y, uint4 words) {
    uint size_bytes = texel_bytes(texture);
    STORE_TO(0);
    STORE_TO(1);
    STORE_TO(2);
    STORE_TO(3);
}

#endif
