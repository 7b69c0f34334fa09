/* Cooperative matrices, for builtins/matrix.cl. The layout of their elements is the one that
 * backends/vulkan/matrix_probe.comp looks for. The format is described in ../prelude.h. */
//@ matrix_types
#extension GL_NV_cooperative_matrix : require
#extension GL_NV_integer_cooperative_matrix : require
#define $NAME(kind, bits, rows, columns) kind##coopmatNV<bits, gl_ScopeSubgroup, rows, columns>

//@ matrix_step_f16
void $NAME(u32 a0, u32 a1, u32 a2, u32 a3, u32 b0, u32 b1, f32 c0, f32 c1, f32 c2, f32 c3,
           out f32 d0, out f32 d1, out f32 d2, out f32 d3) {
    rn_matrix_types(f, 16, 16, 16) a;
    rn_matrix_types(f, 16, 16, 8) b;
    rn_matrix_types(f, 32, 16, 8) c;
    [[unroll]] for (int i = 0; i < 8; i++)
        a[i] = unpackFloat2x16(uvec4(a0, a2, a1, a3)[i / 2])[i % 2];
    [[unroll]] for (int i = 0; i < 4; i++)
        b[i] = unpackFloat2x16(uvec2(b0, b1)[i / 2])[i % 2];
    c[0] = c0, c[1] = c1, c[2] = c2, c[3] = c3;
    c = coopMatMulAddNV(a, b, c);
    d0 = c[0], d1 = c[1], d2 = c[2], d3 = c[3];
}

//@ matrix_step_i8
void $NAME(u32 a0, u32 a1, u32 b0, u32 c0, u32 c1, u32 c2, u32 c3,
           out u32 d0, out u32 d1, out u32 d2, out u32 d3) {
    rn_matrix_types(i, 8, 16, 32) a;
    rn_matrix_types(i, 8, 32, 8) b;
    rn_matrix_types(i, 32, 16, 8) c;
    [[unroll]] for (int i = 0; i < 16; i++)
        a[i] = unpack8(ivec4(a0, 0, a1, 0)[i / 4])[i % 4];
    [[unroll]] for (int i = 0; i < 8; i++)
        b[i] = unpack8(ivec2(b0, 0)[i / 4])[i % 4];
    c[0] = s32(c0), c[1] = s32(c1), c[2] = s32(c2), c[3] = s32(c3);
    c = coopMatMulAddNV(a, b, c);
    d0 = u32(c[0]), d1 = u32(c[1]), d2 = u32(c[2]), d3 = u32(c[3]);
}
