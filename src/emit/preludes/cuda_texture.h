/* Texture hardware, for builtins/texture_sample.cl. The format is described in ../prelude.h. */
//@ texture_filter_2d
RN_INLINE void $NAME(u64 handle, f32 x, f32 y, f32 *r, f32 *g, f32 *b, f32 *a) {
    asm("tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
        : "=f"(*r), "=f"(*g), "=f"(*b), "=f"(*a)
        : "l"(handle), "f"(x), "f"(y));
}
