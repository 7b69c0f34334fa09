/* What AVX2 and AVX-512 spell alike. Instructions are inline assembly: immintrin.h would add 250 ms
 * to each compile, and the compilers' builtins differ between versions. The format is described in
 * ../prelude.h. */
//@ smin=vpmins smax=vpmaxs umin=vpminu umax=vpmaxu : vu8 vu16 vu32
//@ sadd_sat=vpadds uadd_sat=vpaddus ssub_sat=vpsubs usub_sat=vpsubus : vu8 vu16
//@ mul=vpmull : vu16 vu32
//@ smul_hi=vpmulh umul_hi=vpmulhu : vu16
//@ lesser=vmin greater=vmax : vfloat
RN_INLINE $T $NAME($T a, $T b) {
    __asm__("$OP$W %2, %1, %0" : "=v"(a) : "v"(a), RN_SOURCE(b));
    return a;
}

//@ abs=vpabs : vu8 vu16 vu32
//@ sqrt=vsqrt : vfloat
RN_INLINE $T $NAME($T a) {
    __asm__("$OP$W %1, %0" : "=v"(a) : "v"(a));
    return a;
}

//@ umul_hi=vpmuludq smul_hi=vpmuldq : vu32
RN_INLINE vu32 $NAME(vu32 a, vu32 b) {
    vu64 even, odd;
    __asm__("$OP %2, %1, %0" : "=v"(even) : "v"(a), "v"(b));
    __asm__("$OP %2, %1, %0" : "=v"(odd) : "v"((vu64)a >> 32), "v"((vu64)b >> 32));
    return (vu32)(even >> 32 | (odd & 0xffffffff00000000));
}

//@ dot4 : vu32
/* vpmaddubsw would saturate. */
RN_INLINE vu32 $NAME(vu32 a, vu32 b, vu32 c) {
    vu32 even, odd;
    __asm__("vpmaddwd %2, %1, %0" : "=v"(even) : "v"((vu16)a & 255), "v"((vs16)((vu16)b << 8) >> 8));
    __asm__("vpmaddwd %2, %1, %0" : "=v"(odd) : "v"((vu16)a >> 8), "v"((vs16)b >> 8));
    return c + (even + odd);
}

//@ pick_of_sixteen
/* Zero where the index has its top bit set. */
RN_INLINE vu8 $NAME(ptr p, vu8 indices) {
    vu8 r;
#if $BYTES == 64
    __asm__("vbroadcasti32x4 %1, %0" : "=v"(r) : "m"(*(u8(*)[16])p));
#else
    __asm__("vbroadcasti128 %1, %0" : "=x"(r) : "m"(*(u8(*)[16])p));
#endif
    __asm__("vpshufb %1, %0, %0" : "+v"(r) : "v"(indices));
    return r;
}

//@ gather : vu8
/* With one lane enabled, all of its page can be read. The compiler must not see the object. */
RN_INLINE vu8 $NAME(ptr p, vu8 offsets, m8 m) {
    __asm__("" : "+r"(p));
    if (__builtin_expect((u64)(p - 128) % 4096 > 4096 - 256 || !rn_mask_bits_m8(m), 0))
        return rn_look_up_each_vu8(p, offsets, m);
    vu8 parts[8];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        parts[i] = rn_pick_of_sixteen(p + 16 * i, offsets) | rn_pick_of_sixteen(p + 16 * i - 128, offsets ^ 128);
#pragma GCC unroll 8
    for (int i = 7; i > 0; i--) { /* a tree of choices, by bits 4, 5 and 6 */
        int level = i > 3 ? 0 : i > 1 ? 1 : 2, step = 1 << level, at = (i - (4 >> level)) * 2 * step;
        vs8 tops = (vs8)((vu16)offsets << (3 - level));
        parts[at] ^= (parts[at] ^ parts[at + step]) & (vu8)(tops < 0);
    }
    return parts[0];
}

//@ zip_low=vpunpcklwd zip_high=vpunpckhwd : vu32
/* Left to itself, gcc loads the operands once for each half. */
RN_INLINE vu32 $NAME(vu16 a, vu16 b) {
    vu32 r;
    __asm__("$OP %2, %1, %0" : "=v"(r) : "v"(a), "v"(b));
    return r;
}

//@ dot2_shorts : vu32
RN_INLINE vu32 $NAME(vu32 a, vu32 b, vu32 c) {
    __asm__("vpmaddwd %2, %1, %0" : "=v"(a) : "v"(a), RN_SOURCE(b));
    return c + a;
}

//@ low_zext=vpmovzx low_sext=vpmovsx : vu16/vu8 vu32/vu16 vu64/vu32
RN_INLINE $T $NAME($A a) {
    $T r;
    __asm__("$OP$AW$W %$HALF1, %0" : "=v"(r) : "v"(a));
    return r;
}

//@ low_zext=vpmovzx low_sext=vpmovsx : vint/vint
RN_INLINE $T $NAME($A a) {
    $T r;
    __asm__("$OP$AW$W %x1, %0" : "=v"(r) : "v"(a));
    return r;
}

//@ low_resize=vcvtps2pd : vf64/vf32
//@ low_from_signed=vcvtdq2pd : vf64/vu32
//@ low_from_half=vcvtph2ps : vf32/vu16
RN_INLINE $T $NAME($A a) {
    $T r;
    __asm__("$OP %$HALF1, %0" : "=v"(r) : "v"(a));
    return r;
}

//@ low_resize=vcvtpd2ps : vf32/vf64
//@ low_to_signed=vcvttpd2dq : vu32/vf64
RN_INLINE $T $NAME($A a) {
    $T r;
    __asm__("$OP %1, %$HALF0" : "=v"(r) : "v"(a));
    return r;
}

//@ low_to_half : vu16/vf32
RN_INLINE $T $NAME($A a) {
    $T r;
    __asm__("vcvtps2ph $0, %1, %$HALF0" : "=v"(r) : "v"(a));
    return r;
}

//@ load16=16 : vint vfloat
RN_INLINE $T $NAME(ptr p) {
    $T r;
    __asm__("vmovups %1, %x0" : "=v"(r) : "m"(*(u8(*)[$OP])p));
    return r;
}

//@ fence_bypassing => __asm__ volatile("sfence" ::: "memory")
//@ store_bypassing : vint vfloat
RN_INLINE void $NAME(ptr p, $T a) {
    if (__builtin_expect((u64)p % $BYTES == 0, 1))
        __asm__("vmovntps %1, %0" : "=m"(*(u8(*)[$BYTES])p) : "v"(a));
    else
        *($T_unaligned *)p = a;
}

//@ store16=16 : vint vfloat
RN_INLINE void $NAME(ptr p, $T a) {
    __asm__("vmovups %x1, %0" : "=m"(*(u8(*)[$OP])p) : "v"(a));
}
