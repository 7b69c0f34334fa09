/* What AVX-512 gained with VBMI and VPOPCNTDQ, beyond the byte permutations that the C compiler
 * picks by itself. The format is described in ../prelude.h. */
//@ popcount : vu32 vu64
RN_INLINE $T $NAME($T a) {
    __asm__("vpopcnt$W %1, %0" : "=v"(a) : "v"(a));
    return a;
}
