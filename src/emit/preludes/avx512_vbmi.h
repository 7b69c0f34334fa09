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

//@ pick_from_table
RN_INLINE vu8 $NAME(vu8 offsets, vu8 first, vu8 second, vu8 third, vu8 fourth) {
    __asm__("vpermt2b %2, %1, %0" : "+v"(first) : "v"(offsets), "v"(second));
    __asm__("vpermt2b %2, %1, %0" : "+v"(third) : "v"(offsets), "v"(fourth));
    return rn_select_vu8(rn_slt_vu8(offsets, (vu8){0}), first, third);
}

//@ gather_across_pages : vu8
/* Reads the table's part on each page that some lane reaches. */
RN_INLINE vu8 $NAME(ptr p, vu8 offsets, m8 m) {
    vu8 split = (u8)(-(u64)p) - (vu8){0}, parts[4];
    m8 low = rn_slt_vu8(offsets, split), has_low = -(m8)((m & low) != 0), has_high = -(m8)((m & ~low) != 0);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        low = rn_slt_vu8((vu8){$IOTA} + (u8)(64 * i - 128), split);
        parts[i] = rn_load_masked_vu8(p + 64 * i - 128, (low & has_low) | (~low & has_high));
    }
    return rn_pick_from_table(offsets, parts[0], parts[1], parts[2], parts[3]);
}

//@ gather : vu8
/* With one lane enabled, all of its page can be read. The compiler must not see the object. */
RN_INLINE vu8 $NAME(ptr p, vu8 offsets, m8 m) {
    __asm__("" : "+r"(p));
    if (__builtin_expect((u64)(p - 128) % 4096 > 4096 - 256 || !m, 0))
        return rn_gather_across_pages_vu8(p, offsets, m);
    vu8_unaligned *table = (vu8_unaligned *)p;
    return rn_pick_from_table(offsets, table[-2], table[-1], table[0], table[1]);
}
