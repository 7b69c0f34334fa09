/* Tensor cores, for builtins/matrix.cl. The format is described in ../prelude.h. */
//@ matrix_step_f16
RN_INLINE void $NAME(u32 a0, u32 a1, u32 a2, u32 a3, u32 b0, u32 b1, f32 c0, f32 c1, f32 c2, f32 c3,
                     f32 *d0, f32 *d1, f32 *d2, f32 *d3) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(c0), "+f"(c1), "+f"(c2), "+f"(c3)
        : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1));
    *d0 = c0, *d1 = c1, *d2 = c2, *d3 = c3;
}

//@ matrix_step_i8
RN_INLINE void $NAME(u32 a0, u32 a1, u32 b, u32 c0, u32 c1, u32 c2, u32 c3,
                     u32 *d0, u32 *d1, u32 *d2, u32 *d3) {
    asm("mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 "
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+r"(c0), "+r"(c1), "+r"(c2), "+r"(c3)
        : "r"(a0), "r"(a1), "r"(b));
    *d0 = c0, *d1 = c1, *d2 = c2, *d3 = c3;
}
