#version 310 es
/* Copies rows of a shared texture to its buffer, a word a thread. */
precision highp float;
precision highp int;
layout(RN_GROUP_SIZE) in;
layout(binding = 44) uniform highp sampler2D floats;
layout(binding = 45) uniform highp isampler2D signed_integers;
layout(binding = 46) uniform highp usampler2D unsigned_integers;
layout(std430, binding = 0) writeonly buffer target { uint words[]; };
layout(std140, binding = 0) uniform texture_rows {
    uint first_row, row_count, row_words, width, kind, channel_bytes, channels;
};

const uint UNORM = 0u, SNORM = 1u, FLOAT = 2u, SIGNED = 3u; /* as texel_kind */

/* packHalf2x16() may flush a subnormal. */
uint half_bits(float value) {
    uint sign_bit = floatBitsToUint(value) >> 16 & 0x8000u;
    return abs(value) < 1.0 / 16384.0 ? sign_bit | uint(abs(value) * 16777216.0)
                                      : packHalf2x16(vec2(value, 0.0));
}

/* The bits past `all_ones` may be anything. */
uint channel_bits(ivec2 at, uint channel, uint all_ones) {
    if (kind > FLOAT)
        return kind == SIGNED ? uint(texelFetch(signed_integers, at, 0)[channel])
                              : texelFetch(unsigned_integers, at, 0)[channel];
    float value = texelFetch(floats, at, 0)[channel];
    if (kind == FLOAT)
        return channel_bytes == 2u ? half_bits(value) : floatBitsToUint(value);
    return uint(int(round(value * float(kind == UNORM ? all_ones : all_ones / 2u))));
}

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    if (at.x >= row_words || at.y >= row_count)
        return;
    uint row = first_row + at.y, all_ones = ~0u >> 32u - 8u * channel_bytes, word = 0u;
    for (uint offset = 0u; offset < 4u; offset += channel_bytes) {
        uint channel = (4u * at.x + offset) / channel_bytes;
        ivec2 texel = ivec2(min(channel / channels, width - 1u), row);
        word |= (channel_bits(texel, channel % channels, all_ones) & all_ones) << 8u * offset;
    }
    words[row * row_words + at.x] = word;
}
