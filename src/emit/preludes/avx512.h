/* AVX-512 F, BW, CD, DQ and VL. A mask has a bit for each lane. The format is described in
 * ../prelude.h. */
//@ mask_types
typedef u64 m8;
typedef u32 m16;
typedef u16 m32;
typedef u8 m64;

//@ splat : mask => ($T)-($T)$0
//@ and=& or=| xor=^ : mask => ($T)($0 $OP $1)
//@ not : mask => ($T)~$0
//@ any : mask => $0 != 0
//@ bits_mask : mask => ($T)$0
//@ eq=vpcmpeq ne=vpcmpneq slt=vpcmplt sle=vpcmple ult=vpcmpltu ule=vpcmpleu : vint
//@ eq=vcmpeq ne=vcmpneq flt=vcmplt fle=vcmple : vfloat
RN_INLINE $M $NAME($T a, $T b) {
    $M m;
    __asm__("$OP$W %2, %1, %0" : "=k"(m) : "v"(a), RN_SOURCE(b));
    return m;
}

//@ mask_bits : mask
RN_INLINE u64 $NAME($T m) {
    return m;
}

//@ select=vpblendm : vint
//@ select=vblendm : vfloat
RN_INLINE $T $NAME($M m, $T a, $T b) {
    __asm__("$OP$W %2, %1, %0%{%3%}" : "=v"(a) : "v"(b), RN_SOURCE(a), "Yk"(m));
    return a;
}

//@ fma : vfloat
RN_INLINE $T $NAME($T a, $T b, $T c) {
#if __has_builtin(__builtin_elementwise_fma)
    return __builtin_elementwise_fma(a, b, c);
#else
    return __builtin_ia32_vfmadd$W512_mask(a, b, c, -1, 4);
#endif
}

//@ rint=8 floor=9 ceil=10 trunc=11 : vfloat
RN_INLINE $T $NAME($T a) {
    __asm__("vrndscale$W %2, %1, %0" : "=v"(a) : "v"(a), "i"($OP));
    return a;
}

//@ fmin=vmin fmax=vmax : vfloat
RN_INLINE $T $NAME($T a, $T b) {
    __asm__("$OP$W %1, %0, %0%{%2%}" : "+v"(a) : "v"(b), "Yk"(rn_eq_$T(b, b)));
    return a;
}

//@ rsqrt : vf32
/* One Newton step on a 14-bit estimate. Zero and infinity keep their estimates, which are exact. */
RN_INLINE vf32 $NAME(vf32 a) {
    vf32 r;
    __asm__("vrsqrt14ps %1, %0" : "=v"(r) : "v"(a));
    vf32 error = rn_fma_vf32(a * r, r * -0.5f, 0.5f - (vf32){0});
    __asm__("vfmadd231ps %0, %1, %0%{%2%}" : "+v"(r) : "v"(error), "Yk"(rn_eq_vf32(error, error)));
    return r;
}

//@ rsqrt : f32
RN_INLINE f32 $NAME(f32 a) {
    return rn_rsqrt_vf32(a - (vf32){0})[0];
}

//@ scale : float => rn_scale_v$T($0 - (v$T){0}, $1 - (v$T){0})[0]
//@ log_mantissa log_exponent : float => rn_$OP_v$T($0 - (v$T){0})[0]
//@ scale : vfloat
RN_INLINE $T $NAME($T a, $T b) {
    __asm__("vscalef$W %2, %1, %0" : "=v"(a) : "v"(a), RN_SOURCE(b));
    return a;
}

//@ mantissa : vfloat
/* From 1 to 2; NaN for a negative number. */
RN_INLINE $T $NAME($T a) {
    __asm__("vgetmant$W %2, %1, %0" : "=v"(a) : "v"(a), "i"(12));
    return a;
}

//@ has_high_mantissa : vfloat
RN_INLINE $M $NAME($T a) {
    return rn_fle_$T(($E)0x1.6a09e667f3bcdp0 - ($T){0}, rn_mantissa_$T(a));
}

//@ log_mantissa : vfloat
RN_INLINE $T $NAME($T a) {
    $T r = rn_mantissa_$T(a);
    __asm__("vmul$W %1, %0, %0%{%2%}" : "+v"(r) : RN_SOURCE(0.5f - ($T){0}), "Yk"(rn_has_high_mantissa_$T(a)));
    return r;
}

//@ log_exponent : vfloat
RN_INLINE $T $NAME($T a) {
    $T r;
    __asm__("vgetexp$W %1, %0" : "=v"(r) : "v"(a));
    __asm__("vadd$W %1, %0, %0%{%2%}" : "+v"(r) : RN_SOURCE(1 - ($T){0}), "Yk"(rn_has_high_mantissa_$T(a)));
    return r;
}

//@ smin=vpmins smax=vpmaxs umin=vpminu umax=vpmaxu : vu64
//@ rotate=vprolv : vu32 vu64
RN_INLINE $T $NAME($T a, $T b) {
    __asm__("$OP$W %2, %1, %0" : "=v"(a) : "v"(a), RN_SOURCE(b));
    return a;
}

//@ rotate_const : vu32 vu64 => rn_rotate_$T($0, $1 - ($T){0})
//@ clz=vplzcnt : vu32 vu64
RN_INLINE $T $NAME($T a) {
    __asm__("$OP$W %1, %0" : "=v"(a) : "v"(a));
    return a;
}

//@ low_from_unsigned=vcvtudq2pd : vf64/vu32
//@ low_to_signed=vcvttps2qq low_to_unsigned=vcvttps2uqq : vu64/vf32
RN_INLINE $T $NAME($A a) {
    $T r;
    __asm__("$OP %t1, %0" : "=v"(r) : "v"(a));
    return r;
}

//@ low_to_unsigned=vcvttpd2udq : vu32/vf64
//@ low_from_signed=vcvtqq2ps low_from_unsigned=vcvtuqq2ps : vf32/vu64
RN_INLINE $T $NAME($A a) {
    $T r;
    __asm__("$OP %1, %t0" : "=v"(r) : "v"(a));
    return r;
}

//@ load32 : vint vfloat
RN_INLINE $T $NAME(ptr p) {
    $T r;
    __asm__("vmovups %1, %t0" : "=v"(r) : "m"(*(u8(*)[32])p));
    return r;
}

//@ store32 : vint vfloat
RN_INLINE void $NAME(ptr p, $T a) {
    __asm__("vmovups %t1, %0" : "=m"(*(u8(*)[32])p) : "v"(a));
}

//@ load_masked : vint vfloat
RN_INLINE $T $NAME(ptr p, $M m) {
    $T r;
    __asm__("vmovdqu$BITS %1, %0%{%2%}%{z%}" : "=v"(r) : "m"(*($T_unaligned *)p), "Yk"(m));
    return r;
}

//@ store_masked : vint vfloat
RN_INLINE void $NAME(ptr p, $M m, $T a) {
    __asm__("vmovdqu$BITS %1, %0%{%2%}" : "+m"(*($T_unaligned *)p) : "v"(a), "Yk"(m));
}

//@ store_packed=vpcompress : vu32 vu64
//@ store_packed=vcompress : vfloat
/* In two steps, because Zen 4 is slow to compress into memory. */
RN_INLINE void $NAME(ptr p, $M m, $T a) {
    __asm__("$OP$W %0, %0%{%1%}" : "+v"(a) : "Yk"(m));
    rn_store_masked_$T(p, __builtin_ia32_bzhi_di(-1ull, __builtin_popcountll(m)), a);
}

//@ gather : vu32 vf32
/* Lanes that all lie within 256 bytes from the first and on its page, as in resampling or at a
 * clamped edge, are picked from plain loads. The branches are in assembly to spare compile time. */
RN_INLINE $T $NAME(ptr p, vu32 offsets, m32 m) {
    ptr first = p + (s32)offsets[0];
    vu32 index = offsets - offsets[0];
    index = index >> 2 | index << 30;
    m32 upper = rn_ult_vu32(31 - (vu32){0}, index), near = rn_ule_vu32(index, 63 - (vu32){0});
    $T r, spare;
    __asm__ volatile("ktestw %[m], %[near]; jnc 1f; cmpl $0xf00, %k[place]; ja 1f\n\t"
                     "vmovups (%[first]), %[r]; vpermt2d 64(%[first]), %[index], %[r]\n\t"
                     "ktestw %[m], %[upper]; jz 2f\n\t"
                     "vmovups 128(%[first]), %[spare]; vpermt2d 192(%[first]), %[index], %[spare]\n\t"
                     "vmovaps %[spare], %[r]%{%[upper]%}; jmp 2f\n"
                     "1:\tvpxord %x[r], %x[r], %x[r]; vpgatherdd (%[p],%[offsets]), %[r]%{%[m]%}\n"
                     "2:"
                     : [r] "=&v"(r), [spare] "=&v"(spare), [m] "+&Yk"(m)
                     : [p] "r"(p), [offsets] "v"(offsets), [first] "r"(first), [index] "v"(index),
                       [place] "r"(m & 1 ? (u64)first & 0xfff : 0xfff), [near] "k"(near), [upper] "Yk"(upper)
                     : "memory", "cc");
    return r;
}

//@ gather=vpgatherqq : vu64 vf64
/* Volatile, or gcc moves it out of a loop and past the stores there, whatever it clobbers. */
RN_INLINE $T $NAME(ptr p, $U offsets, $M m) {
    $T r;
    __asm__ volatile("vpxord %x0, %x0, %x0\n\t$OP (%2,%3), %0%{%1%}" : "=&v"(r), "+Yk"(m) : "r"(p), "v"(offsets) : "memory");
    return r;
}

//@ scatter=vpscatterdd : vu32 vf32
//@ scatter=vpscatterqq : vu64 vf64
RN_INLINE void $NAME(ptr p, $U offsets, $M m, $T a) {
    __asm__ volatile("$OP %3, (%1,%2)%{%0%}" : "+Yk"(m) : "r"(p), "v"(offsets), "v"(a) : "memory");
}
