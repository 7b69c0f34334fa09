/* What AVX-512 gained with VBMI, VBMI2, VNNI and VPOPCNTDQ, beyond the byte permutations that the C compiler
 * picks by itself. The format is described in ../prelude.h. */
//@ popcount : vu32 vu64
RN_INLINE $T $NAME($T a) {
    __asm__("vpopcnt$W %1, %0" : "=v"(a) : "v"(a));
    return a;
}

//@ dot4=vpdpbusd dot2_shorts=vpdpwssd : vu32
RN_INLINE vu32 $NAME(vu32 a, vu32 b, vu32 c) {
    __asm__("$OP %2, %1, %0" : "+v"(c) : "v"(a), RN_SOURCE(b));
    return c;
}

//@ store_packed=vpcompress : vu8 vu16
RN_INLINE void $NAME(ptr p, $M m, $T a) {
    __asm__("$OP$W %0, %0%{%1%}" : "+v"(a) : "Yk"(m));
    rn_store_masked_$T(p, __builtin_ia32_bzhi_di(-1ull, __builtin_popcountll(m)), a);
}

//@ gather : vu8
/* With one lane enabled, all of its page can be read. The compiler must not see the object. */
RN_INLINE vu8 $NAME(ptr p, vu8 offsets, m8 m) {
    __asm__("" : "+r"(p));
    if (__builtin_expect((u64)(p - 128) % 4096 > 4096 - 256 || !m, 0))
        return rn_look_up_each_vu8(p, offsets, m);
    vu8_unaligned *table = (vu8_unaligned *)p;
    vu8 below = table[-2], above = table[0];
    __asm__("vpermt2b %2, %1, %0" : "+v"(below) : "v"(offsets), "v"((vu8)table[-1]));
    __asm__("vpermt2b %2, %1, %0" : "+v"(above) : "v"(offsets), "v"((vu8)table[1]));
    return rn_select_vu8(rn_slt_vu8(offsets, (vu8){0}), below, above);
}
