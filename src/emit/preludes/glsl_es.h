/* GLSL ES 3.10, which has 32-bit numbers only and no pointers. The format is described in
 * ../prelude.h. */
//@ first_line => #version 310 es
//@ target
/* The extension is for `precise`. */
#extension GL_EXT_gpu_shader5 : enable
precision highp float;
precision highp int;

//@ group_shape
#ifndef RN_GROUP_SIZE
#define RN_GROUP_SIZE local_size_x = 64, local_size_y = 1, local_size_z = 1
#endif
#ifndef RN_DYNAMIC_LOCAL_BYTES
#define RN_DYNAMIC_LOCAL_BYTES 4u
#endif
layout(RN_GROUP_SIZE) in;

//@ about_dispatch => Set RN_GROUP_SIZE and RN_DYNAMIC_LOCAL_BYTES below, or define them after the first line.
//@ about_uniform_block => the uniform buffer at binding 0
//@ uniform_block => layout(binding = 0, std140) uniform rn_block { uvec4 rn_arguments[$0]; }
//@ storage_buffer => layout(binding = $0, std430) $1buffer rn_$3 { $2 $3[]; }
//@ quad=uvec4 : u32 => $OP
//@ quad=vec4 : f32 => $OP
//@ barrier => groupMemoryBarrier(); barrier()
//@ barrier_local => memoryBarrierShared(); barrier()
//@ sdiv_const : u32 => rn_sdiv_u32($0, $1u)
//@ srem : u32 => $0 - rn_sdiv_u32($0, $1) * $1
//@ srem_const : u32 => $0 - rn_sdiv_u32($0, $1u) * $1u
//@ sdiv : u32
u32 $NAME(u32 a, u32 b) { /* GLSL ES may round a negative quotient either way */
    u32 size = u32(abs(s32(a))) / max(u32(abs(s32(b))), 1u);
    return s32(a ^ b) < 0 ? -size : size;
}

//@ popcount : u32
u32 $NAME(u32 a) { /* the built-in's result has low precision */
    return u32(bitCount(a));
}

//@ clz : u32
u32 $NAME(u32 a) {
    s32 top = findMSB(a);
    return u32(31 - top);
}

//@ ctz : u32
u32 $NAME(u32 a) {
    return a == 0u ? 32u : u32(findLSB(a));
}

//@ dot4 : u32
u32 $NAME(u32 a, u32 b, u32 c) {
    uvec4 products = (uvec4(a) >> uvec4(0u, 8u, 16u, 24u) & 255u) *
                     uvec4(ivec4(uvec4(b) << uvec4(24u, 16u, 8u, 0u)) >> 24);
    return c + products.x + products.y + products.z + products.w;
}

//@ texture_filter_2d
layout(binding = 32) uniform highp sampler2D rn_filtered[12];

void $NAME(u32 sampler, u32 is_normalised, f32 x, f32 y, out f32 r, out f32 g, out f32 b, out f32 a) {
    vec2 size = is_normalised != 0u ? vec2(1) : vec2(textureSize(rn_filtered[sampler], 0));
    vec4 color = textureLod(rn_filtered[sampler], vec2(x, y) / size, 0.0);
    r = color.r, g = color.g, b = color.b, a = color.a;
}

//@ texture_load_float_#
layout(binding = $OP) uniform highp sampler2D rn_sampler_$OP;

void $NAME(u32 x, u32 y, out u32 r, out u32 g, out u32 b, out u32 a) {
    uvec4 texel = floatBitsToUint(texelFetch(rn_sampler_$OP, ivec2(x, y), 0));
    r = texel.r, g = texel.g, b = texel.b, a = texel.a;
}

//@ texture_load_signed_#
layout(binding = $OP) uniform highp isampler2D rn_sampler_$OP;

void $NAME(u32 x, u32 y, out u32 r, out u32 g, out u32 b, out u32 a) {
    uvec4 texel = uvec4(texelFetch(rn_sampler_$OP, ivec2(x, y), 0));
    r = texel.r, g = texel.g, b = texel.b, a = texel.a;
}

//@ texture_load_unsigned_#
layout(binding = $OP) uniform highp usampler2D rn_sampler_$OP;

void $NAME(u32 x, u32 y, out u32 r, out u32 g, out u32 b, out u32 a) {
    uvec4 texel = texelFetch(rn_sampler_$OP, ivec2(x, y), 0);
    r = texel.r, g = texel.g, b = texel.b, a = texel.a;
}

//@ texture_store_word_#
layout(binding = $OP, r32ui) writeonly uniform highp uimage2D rn_image_$OP;

void $NAME(u32 x, u32 y, u32 a) {
    imageStore(rn_image_$OP, ivec2(x, y), uvec4(a));
}

//@ texture_store_pair_#
layout(binding = $OP, rgba16ui) writeonly uniform highp uimage2D rn_image_$OP;

void $NAME(u32 x, u32 y, u32 a, u32 b) {
    imageStore(rn_image_$OP, ivec2(x, y), uvec4(a, a >> 16, b, b >> 16) & 65535u);
}

//@ texture_store_quad_#
layout(binding = $OP, rgba32ui) writeonly uniform highp uimage2D rn_image_$OP;

void $NAME(u32 x, u32 y, u32 a, u32 b, u32 c, u32 d) {
    imageStore(rn_image_$OP, ivec2(x, y), uvec4(a, b, c, d));
}
