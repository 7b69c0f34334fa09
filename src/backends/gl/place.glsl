#version 300 es
/* Puts an output's records in their place. Each fragment is a texel of the output's allocation, and
 * gathers its bytes from the planes, UNIT at a time. Bytes that are not the output's, if it
 * HAS_GAPS, come from a copy of the rows as they were.
 *
 * The output is runs of `run_bytes`, along AXES axes. A position counts its bytes without gaps. */
precision highp float;
precision highp int;

layout(std140) uniform rn_block {
    uint start_bytes, run_bytes;
    uint begin, end; /* the positions that the planes hold */
    int first_plane;
    int first_row, last_copied_row; /* a row past the copy's last stands for that one */
    uvec4 axes[5];                  /* the step in bytes, and the extent */
};
uniform highp usampler2DArray planes; /* on unit 0 */
uniform highp usampler2D copied;
layout(location = 0) out uvec4 texel;

bool find_position(uint offset, out uint position) {
    uint rest = offset - start_bytes;
    bool is_inside = offset >= start_bytes;
    position = 0u;
    for (int axis = AXES - 1; axis >= 0; axis--) {
        uint index = rest / axes[axis].x;
        rest -= index * axes[axis].x;
        is_inside = is_inside && index < axes[axis].y;
        position = position * axes[axis].y + index;
    }
    position = position * run_bytes + rest;
    return is_inside && rest < run_bytes && position >= begin && position < end;
}

/* The texel of a plane that has this position, which is `at` bytes into it. */
uvec4 fetch(uint position, out uint at) {
    uint fragment = (position - begin) / RECORD_BYTES, within = (position - begin) % RECORD_BYTES;
    at = within % 16u;
    return texelFetch(planes,
                      ivec3(fragment % RN_ROW_TEXELS, fragment / RN_ROW_TEXELS,
                            first_plane + int(within / 16u)),
                      0);
}

uint gather_word(uint offset, uint word) {
    const uint mask = UNIT < 4u ? (1u << UNIT % 4u * 8u) - 1u : ~0u;
    for (uint done = 0u; done < 4u; done += UNIT) {
        uint position, at;
        bool is_own = find_position(offset + done, position) || !HAS_GAPS;
        uvec4 words = fetch(position, at);
        uvec2 pair = at < 8u ? words.xy : words.zw;
        uint bits = (at % 8u < 4u ? pair.x : pair.y) >> at % 4u * 8u & mask;
        word = is_own ? word & ~(mask << done * 8u) | bits << done * 8u : word;
    }
    return word;
}

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    uint offset = (uint(here.y) * RN_ROW_TEXELS + uint(here.x)) * 16u;
    uvec4 old = uvec4(0);
    if (HAS_GAPS)
        old = texelFetch(copied, ivec2(here.x, min(here.y - first_row, last_copied_row)), 0);
    if (UNIT == 16u) {
        uint position, at;
        bool is_own = find_position(offset, position) || !HAS_GAPS;
        texel = is_own ? fetch(position, at) : old;
    } else {
        texel = uvec4(gather_word(offset, old.x), gather_word(offset + 4u, old.y),
                      gather_word(offset + 8u, old.z), gather_word(offset + 12u, old.w));
    }
}
