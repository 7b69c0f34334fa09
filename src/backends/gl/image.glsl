#version 310 es
/* Copies a texture's bytes from its buffer to the image that the hardware filters. NVIDIA's own copy
 * from a pixel buffer moves a fiftieth of what a shader does. */
layout(RN_GROUP_SIZE) in;
layout(std430, binding = 0) readonly buffer source { highp uint words[]; };
layout(rgba8, binding = 0) writeonly uniform highp image2D target;
layout(std140, binding = 0) uniform rows { highp uint first_byte, row_bytes, texel_bytes; };

void main() {
    highp uvec2 at = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(ivec2(at), imageSize(target))))
        return;
    highp uint offset = first_byte + at.y * row_bytes + at.x * texel_bytes;
    highp uint bits = words[offset / 4u] >> offset % 4u * 8u & ~0u >> 32u - 8u * texel_bytes;
    imageStore(target, ivec2(at), vec4(uvec4(bits) >> uvec4(0, 8, 16, 24) & 255u) / 255.0);
}
