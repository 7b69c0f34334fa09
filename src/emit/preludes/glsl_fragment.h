/* A fragment shader in GLSL ES 3.00, which has no storage buffers and few integer functions. A back
 * end may raise the version, to get `precise` and fma(). The format is described in ../prelude.h. */
//@ first_line => #version 300 es
//@ target
#if __VERSION__ >= 310
#extension GL_EXT_gpu_shader5 : enable
#else
#define precise
#endif
precision highp float;
precision highp int;
#ifndef RN_ROW_TEXELS
#define RN_ROW_TEXELS 2048u
#endif
#ifndef RN_PASS
#define RN_PASS 0u
#endif

//@ about_uniform_block => the uniform block rn_block
//@ uniform_block => layout(std140) uniform rn_block { uvec4 rn_arguments[$0]; }
//@ storage_buffer => const int $3 = $0
//@ buffer_quad : u32 => rn_texel(rn_inputs[$0], $1)
//@ buffer_quad : f32 => uintBitsToFloat(rn_texel(rn_inputs[$0], $1))
//@ buffer_element : u32 => rn_word(rn_inputs[$0], $1)
//@ buffer_element : f32 => uintBitsToFloat(rn_word(rn_inputs[$0], $1))
//@ thread_id : u32 => u32(gl_FragCoord.y) * RN_ROW_TEXELS + u32(gl_FragCoord.x)
//@ current_pass => RN_PASS
//@ set_target => rn_targets[$0] = uvec4($1, $2, $3, $4)
//@ set_status => rn_status = vec4(f32($0) / 255.0)
//@ add_status
layout(binding = 0, std430) buffer rn_report { u32 rn_faults[2]; };

void $NAME(u32 fault) { /* a word for each, because an atomic is slow even where it is skipped */
    if (fault != 0u)
        rn_faults[fault & 1u] = fault;
}

//@ texel
uvec4 $NAME(highp usampler2D stream, u32 index) {
    return texelFetch(stream, ivec2(index % RN_ROW_TEXELS, index / RN_ROW_TEXELS), 0);
}

//@ word
u32 $NAME(highp usampler2D stream, u32 index) {
    uvec4 words = rn_texel(stream, index / 4u);
    uvec2 pair = (index & 2u) == 0u ? words.xy : words.zw;
    return (index & 1u) == 0u ? pair.x : pair.y;
}

//@ popcount : u32
u32 $NAME(u32 a) {
    a -= a >> 1 & 0x55555555u;
    a = (a & 0x33333333u) + (a >> 2 & 0x33333333u);
    return ((a + (a >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24;
}

//@ clz : u32
u32 $NAME(u32 a) { /* from the exponent of a float that holds the leading bits exactly */
    u32 skipped = a > 0xffffu ? 16u : 0u;
    u32 exponent = floatBitsToUint(f32(s32(a >> skipped))) >> 23;
    return a == 0u ? 32u : 158u - exponent - skipped;
}

//@ ctz : u32
u32 $NAME(u32 a) {
    return 32u - rn_clz_u32(~a & (a - 1u));
}

//@ umul_hi : u32
u32 $NAME(u32 a, u32 b) {
    uvec2 x = uvec2(a & 0xffffu, a >> 16), y = uvec2(b & 0xffffu, b >> 16);
    u32 first = x.y * y.x + (x.x * y.x >> 16);
    u32 second = x.x * y.y + (first & 0xffffu);
    return x.y * y.y + (first >> 16) + (second >> 16);
}

//@ smul_hi : u32
u32 $NAME(u32 a, u32 b) {
    return rn_umul_hi_u32(a, b) - (s32(a) < 0 ? b : 0u) - (s32(b) < 0 ? a : 0u);
}
