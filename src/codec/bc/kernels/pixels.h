/* Reads and writes pixels as words, the first channel lowest.
 *
 * SOURCE and TARGET say where they lie: in a buffer with that many channels, or for 0 in a texture.
 * A buffer's rows are `pitch` times SOURCE_ALIGN or TARGET_ALIGN bytes apart, which lets a GPU use
 * wide accesses. */
#include "codec/bc/kernels/numbers.h"

#ifdef SOURCE
#if SOURCE
#define SOURCE_PARAMS global const void *source, int2 source_size, uint source_pitch
#else
#define SOURCE_PARAMS read_only image2d_t source, int2 source_size, uint source_pitch
#endif
#define SOURCE_ARGS source, source_size, source_pitch

#ifdef FORMAT
/* A loaded pixel as the RGBA that FORMAT stores. For colours, one or two channels are grey and
 * alpha. */
uint as_stored(uint pixel) {
    if (SOURCE == 1 || (SOURCE == 2 && FORMAT <= BC3))
        pixel = (pixel & 255) * 0x010101 | (pixel & 0xff00) << 16;
    return HAS_ALPHA ? pixel : pixel | 0xff000000;
}
#endif

#if SOURCE
uint load_pixel(SOURCE_PARAMS, int x, int y) {
    global const uchar *at = (global const uchar *)source +
                             ((size_t)y * source_pitch * SOURCE_ALIGN + (size_t)x * SOURCE);
    uchar4 bytes = (uchar4)(at[0], SOURCE > 1 ? at[1] : 0, SOURCE > 2 ? at[2] : 0, 0);
    return as_uint(SOURCE == 4 ? vload4(0, at) : bytes) ^ SIGN_BITS;
}

/* Four pixels from column 4 * `block`. What lies past their channels is unspecified. */
uint4 load_row(SOURCE_PARAMS, int block, int y) {
    global const uchar *at = (global const uchar *)source +
                             ((size_t)y * source_pitch * SOURCE_ALIGN + (size_t)block * 4 * SOURCE);
#if SOURCE == 1
    uint4 row = (uint4)as_uint(vload4(0, at)) >> (uint4)(0, 8, 16, 24);
#elif SOURCE == 2
    uint4 row = as_uint2(vload8(0, at)).xxyy >> (uint4)(0, 16, 0, 16);
#elif SOURCE == 3
    uint3 words = (uint3)(as_uint(vload4(0, at)), as_uint(vload4(1, at)), as_uint(vload4(2, at)));
    uint4 row =
        (uint4)(words.x, words.x >> 24 | words.y << 8, words.y >> 16 | words.z << 16, words.z >> 8);
#else
    uint4 row = as_uint4(vload16(0, at));
#endif
    return row ^ SIGN_BITS;
}
#else
uint load_pixel(SOURCE_PARAMS, int x, int y) {
    float4 texel = read_imagef(source, (int2)(x, y));
    texel = IS_SIGNED ? rint(clamp(texel, -1.0f, 1.0f) * 127) + 128 : texel * 255;
    return as_uint(convert_uchar4_sat_rte(texel));
}

uint4 load_row(SOURCE_PARAMS, int block, int y) {
    uint4 row;
    UNROLLED_FOR (int i = 0; i < 4; i++)
        row[i] = load_pixel(SOURCE_ARGS, 4 * block + i, y);
    return row;
}
#endif

/* Past the image's edges, the last row and column repeat. */
uint16 load_block(SOURCE_PARAMS, int2 block) {
    int2 last = source_size - 1;
    uint16 pixels = 0;
    if (4 * block.x + 3 <= last.x) {
        pixels = (uint16)(load_row(SOURCE_ARGS, block.x, 4 * block.y),
                          load_row(SOURCE_ARGS, block.x, min(4 * block.y + 1, last.y)),
                          load_row(SOURCE_ARGS, block.x, min(4 * block.y + 2, last.y)),
                          load_row(SOURCE_ARGS, block.x, min(4 * block.y + 3, last.y)));
    } else {
        ROLLED_FOR (int i = 0; i < 16; i++) {
            int2 at = min(4 * block + (int2)(i & 3, i >> 2), last);
            pixels = pixels.s123456789abcdef0;
            pixels.sf = load_pixel(SOURCE_ARGS, at.x, at.y);
        }
    }
    return pixels;
}
#endif

#ifdef TARGET
#if TARGET
#define TARGET_PARAMS global void *target, int2 target_size, uint target_pitch
#else
#define TARGET_PARAMS write_only image2d_t target, int2 target_size, uint target_pitch
#endif
#define TARGET_ARGS target, target_size, target_pitch

#if TARGET
void store_pixel(TARGET_PARAMS, int x, int y, uint pixel) {
    global uchar *at =
        (global uchar *)target + ((size_t)y * target_pitch * TARGET_ALIGN + (size_t)x * TARGET);
    uchar4 bytes = as_uchar4(pixel ^ SIGN_BITS);
    if (TARGET == 4)
        vstore4(bytes, 0, at);
    UNROLLED_FOR (int i = 0; i < TARGET % 4; i++)
        at[i] = bytes[i];
}

void store_row(TARGET_PARAMS, int block, int y, uint4 row) {
    global uchar *at = (global uchar *)target +
                       ((size_t)y * target_pitch * TARGET_ALIGN + (size_t)block * 4 * TARGET);
    row = (row ^ SIGN_BITS) & 0xffffffff >> (32 - 8 * TARGET);
#if TARGET == 1
    vstore4(as_uchar4(row.x | row.y << 8 | row.z << 16 | row.w << 24), 0, at);
#elif TARGET == 2
    vstore8(as_uchar8(row.xz | row.yw << 16), 0, at);
#elif TARGET == 3
    vstore4(as_uchar4(row.x | row.y << 24), 0, at);
    vstore4(as_uchar4(row.y >> 8 | row.z << 16), 1, at);
    vstore4(as_uchar4(row.z >> 16 | row.w << 8), 2, at);
#else
    vstore16(as_uchar16(row), 0, at);
#endif
}
#else
void store_pixel(TARGET_PARAMS, int x, int y, uint pixel) {
    float4 texel = convert_float4(as_uchar4(pixel));
    write_imagef(target, (int2)(x, y),
                 IS_SIGNED ? (texel - 128) * (1.0f / 127) : texel * (1.0f / 255));
}

void store_row(TARGET_PARAMS, int block, int y, uint4 row) {
    UNROLLED_FOR (int i = 0; i < 4; i++)
        store_pixel(TARGET_ARGS, 4 * block + i, y, row[i]);
}
#endif
#endif
